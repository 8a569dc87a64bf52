// RMS norm of halves, computed in f32.
func.func @kernel(%arg_x: tensor<24x1152xf16>, %arg_w: tensor<1152xf16>, %arg_o: tensor<24x1152xf16>) -> tensor<24x1152xf16> {
  %c0 = arith.constant 0.000000000e+00 : f32
  %c1 = arith.constant 1.152000000e+03 : f32
  %c2 = arith.constant 1.000000000e-06 : f32
  %v1 = tensor.empty() : tensor<24x1152xf32>
  %v2 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%arg_x : tensor<24x1152xf16>) outs(%v1 : tensor<24x1152xf32>) {
  ^bb0(%v3: f16, %v4: f32):
    %v5 = arith.extf %v3 : f16 to f32
    linalg.yield %v5 : f32
  } -> (tensor<24x1152xf32>)
  %v6 = tensor.empty() : tensor<24xf32>
  %v7 = linalg.fill ins(%c0 : f32) outs(%v6 : tensor<24xf32>) -> tensor<24xf32>
  %v8 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} ins(%v2 : tensor<24x1152xf32>) outs(%v7 : tensor<24xf32>) {
  ^bb0(%v9: f32, %v10: f32):
    %v11 = arith.mulf %v9, %v9 fastmath<reassoc,nsz,contract> : f32
    %v12 = arith.addf %v10, %v11 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v12 : f32
  } -> (tensor<24xf32>)
  %v13 = tensor.empty() : tensor<24xf32>
  %v14 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v8 : tensor<24xf32>) outs(%v13 : tensor<24xf32>) {
  ^bb0(%v15: f32, %v16: f32):
    %v17 = arith.divf %v15, %c1 fastmath<reassoc,nsz,contract> : f32
    %v18 = arith.addf %v17, %c2 fastmath<reassoc,nsz,contract> : f32
    %v19 = math.rsqrt %v18 : f32
    linalg.yield %v19 : f32
  } -> (tensor<24xf32>)
  %v20 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%v2, %v14, %arg_w : tensor<24x1152xf32>, tensor<24xf32>, tensor<1152xf16>) outs(%arg_o : tensor<24x1152xf16>) {
  ^bb0(%v21: f32, %v22: f32, %v23: f16, %v24: f16):
    %v25 = arith.mulf %v21, %v22 fastmath<reassoc,nsz,contract> : f32
    %v26 = arith.extf %v23 : f16 to f32
    %v27 = arith.mulf %v25, %v26 fastmath<reassoc,nsz,contract> : f32
    %v28 = arith.truncf %v27 : f32 to f16
    linalg.yield %v28 : f16
  } -> (tensor<24x1152xf16>)
  return %v20 : tensor<24x1152xf16>
}
