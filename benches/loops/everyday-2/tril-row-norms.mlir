// norm(tril(x), axis=1).
func.func @kernel(%arg_x: tensor<200x200xf32>, %arg_o: tensor<200xf32>) -> tensor<200xf32> {
  %c0 = arith.constant 0.000000000e+00 : f32
  %v1 = tensor.empty() : tensor<200x200xf32>
  %v2 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%arg_x : tensor<200x200xf32>) outs(%v1 : tensor<200x200xf32>) {
  ^bb0(%v3: f32, %v4: f32):
    %v5 = linalg.index 1 : index
    %v6 = linalg.index 0 : index
    %v7 = arith.cmpi sle, %v5, %v6 : index
    %v8 = arith.select %v7, %v3, %c0 : f32
    linalg.yield %v8 : f32
  } -> (tensor<200x200xf32>)
  %v9 = tensor.empty() : tensor<200xf32>
  %v10 = linalg.fill ins(%c0 : f32) outs(%v9 : tensor<200xf32>) -> tensor<200xf32>
  %v11 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} ins(%v2 : tensor<200x200xf32>) outs(%v10 : tensor<200xf32>) {
  ^bb0(%v12: f32, %v13: f32):
    %v14 = arith.mulf %v12, %v12 fastmath<reassoc,nsz,contract> : f32
    %v15 = arith.addf %v13, %v14 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v15 : f32
  } -> (tensor<200xf32>)
  %v16 = linalg.sqrt ins(%v11 : tensor<200xf32>) outs(%arg_o : tensor<200xf32>) -> tensor<200xf32>
  return %v16 : tensor<200xf32>
}
