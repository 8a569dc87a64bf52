// Rotary embedding on adjacent pairs, through strided slices.
func.func @kernel(%arg_x: tensor<40x12x80xf16>, %arg_c: tensor<40x40xf32>, %arg_s: tensor<40x40xf32>, %arg_o: tensor<40x12x80xf16>) -> tensor<40x12x80xf16> {
  %v1 = tensor.extract_slice %arg_x[0, 0, 0] [40, 12, 40] [1, 1, 2] : tensor<40x12x80xf16> to tensor<40x12x40xf16>
  %v2 = tensor.extract_slice %arg_x[0, 0, 1] [40, 12, 40] [1, 1, 2] : tensor<40x12x80xf16> to tensor<40x12x40xf16>
  %v3 = tensor.empty() : tensor<40x12x40xf16>
  %v4 = tensor.empty() : tensor<40x12x40xf16>
  %v5, %v6 = linalg.generic {indexing_maps = [affine_map<(t, h, k) -> (t, h, k)>, affine_map<(t, h, k) -> (t, h, k)>, affine_map<(t, h, k) -> (t, k)>, affine_map<(t, h, k) -> (t, k)>, affine_map<(t, h, k) -> (t, h, k)>, affine_map<(t, h, k) -> (t, h, k)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%v1, %v2, %arg_c, %arg_s : tensor<40x12x40xf16>, tensor<40x12x40xf16>, tensor<40x40xf32>, tensor<40x40xf32>) outs(%v3, %v4 : tensor<40x12x40xf16>, tensor<40x12x40xf16>) {
  ^bb0(%v7: f16, %v8: f16, %v9: f32, %v10: f32, %v11: f16, %v12: f16):
    %v13 = arith.extf %v7 : f16 to f32
    %v14 = arith.extf %v8 : f16 to f32
    %v15 = arith.mulf %v13, %v9 fastmath<reassoc,nsz,contract> : f32
    %v16 = arith.mulf %v14, %v10 fastmath<reassoc,nsz,contract> : f32
    %v17 = arith.subf %v15, %v16 fastmath<reassoc,nsz,contract> : f32
    %v18 = arith.truncf %v17 : f32 to f16
    %v19 = arith.mulf %v13, %v10 fastmath<reassoc,nsz,contract> : f32
    %v20 = arith.mulf %v14, %v9 fastmath<reassoc,nsz,contract> : f32
    %v21 = arith.addf %v19, %v20 fastmath<reassoc,nsz,contract> : f32
    %v22 = arith.truncf %v21 : f32 to f16
    linalg.yield %v18, %v22 : f16, f16
  } -> (tensor<40x12x40xf16>, tensor<40x12x40xf16>)
  %v23 = tensor.insert_slice %v5 into %arg_o[0, 0, 0] [40, 12, 40] [1, 1, 2] : tensor<40x12x40xf16> into tensor<40x12x80xf16>
  %v24 = tensor.insert_slice %v6 into %v23[0, 0, 1] [40, 12, 40] [1, 1, 2] : tensor<40x12x40xf16> into tensor<40x12x80xf16>
  return %v24 : tensor<40x12x80xf16>
}
