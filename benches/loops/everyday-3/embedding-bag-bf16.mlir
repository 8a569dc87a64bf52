// Looks rows up, casts them to bf16, and sums each bag in f32. Ids are below 1000.
func.func @kernel(%arg_table: tensor<1000x48xf32>, %arg_ids: tensor<128x20xi64>, %arg_o: tensor<128x48xf32>) -> tensor<128x48xf32> {
  %c0 = arith.constant 0.000000000e+00 : f32
  %v1 = tensor.empty() : tensor<128x20x48xbf16>
  %v2 = linalg.generic {indexing_maps = [affine_map<(i, k, j) -> (i, k)>, affine_map<(i, k, j) -> (i, k, j)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg_ids : tensor<128x20xi64>) outs(%v1 : tensor<128x20x48xbf16>) {
  ^bb0(%v3: i64, %v4: bf16):
    %v5 = linalg.index 2 : index
    %v6 = arith.index_cast %v3 : i64 to index
    %v7 = tensor.extract %arg_table[%v6, %v5] : tensor<1000x48xf32>
    %v8 = arith.truncf %v7 : f32 to bf16
    linalg.yield %v8 : bf16
  } -> (tensor<128x20x48xbf16>)
  %v9 = linalg.fill ins(%c0 : f32) outs(%arg_o : tensor<128x48xf32>) -> tensor<128x48xf32>
  %v10 = linalg.generic {indexing_maps = [affine_map<(i, k, j) -> (i, k, j)>, affine_map<(i, k, j) -> (i, j)>], iterator_types = ["parallel", "reduction", "parallel"]} ins(%v2 : tensor<128x20x48xbf16>) outs(%v9 : tensor<128x48xf32>) {
  ^bb0(%v11: bf16, %v12: f32):
    %v13 = arith.extf %v11 : bf16 to f32
    %v14 = arith.addf %v12, %v13 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v14 : f32
  } -> (tensor<128x48xf32>)
  return %v10 : tensor<128x48xf32>
}
