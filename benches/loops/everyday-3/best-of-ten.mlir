// argmax over a short last axis.
func.func @kernel(%arg_x: tensor<4000x10xf32>, %arg_o: tensor<4000xi64>) -> tensor<4000xi64> {
  %c0 = arith.constant 0xFF800000 : f32
  %c1 = arith.constant 0 : i64
  %v1 = tensor.empty() : tensor<4000xf32>
  %v2 = linalg.fill ins(%c0 : f32) outs(%v1 : tensor<4000xf32>) -> tensor<4000xf32>
  %v3 = linalg.fill ins(%c1 : i64) outs(%arg_o : tensor<4000xi64>) -> tensor<4000xi64>
  %v4, %v5 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} ins(%arg_x : tensor<4000x10xf32>) outs(%v2, %v3 : tensor<4000xf32>, tensor<4000xi64>) {
  ^bb0(%v6: f32, %v7: f32, %v8: i64):
    %v9 = arith.cmpf ogt, %v6, %v7 : f32
    %v10 = arith.select %v9, %v6, %v7 : f32
    %v11 = linalg.index 1 : index
    %v12 = arith.index_cast %v11 : index to i64
    %v13 = arith.select %v9, %v12, %v8 : i64
    linalg.yield %v10, %v13 : f32, i64
  } -> (tensor<4000xf32>, tensor<4000xi64>)
  return %v5 : tensor<4000xi64>
}
