// argmin(x, axis=0).
func.func @kernel(%arg_x: tensor<150x420xf32>, %arg_o: tensor<420xi32>) -> tensor<420xi32> {
  %c0 = arith.constant 0x7F800000 : f32
  %c1 = arith.constant 0 : i32
  %v1 = tensor.empty() : tensor<420xf32>
  %v2 = linalg.fill ins(%c0 : f32) outs(%v1 : tensor<420xf32>) -> tensor<420xf32>
  %v3 = linalg.fill ins(%c1 : i32) outs(%arg_o : tensor<420xi32>) -> tensor<420xi32>
  %v4, %v5 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (j)>], iterator_types = ["reduction", "parallel"]} ins(%arg_x : tensor<150x420xf32>) outs(%v2, %v3 : tensor<420xf32>, tensor<420xi32>) {
  ^bb0(%v6: f32, %v7: f32, %v8: i32):
    %v9 = arith.cmpf olt, %v6, %v7 : f32
    %v10 = arith.select %v9, %v6, %v7 : f32
    %v11 = linalg.index 0 : index
    %v12 = arith.index_cast %v11 : index to i32
    %v13 = arith.select %v9, %v12, %v8 : i32
    linalg.yield %v10, %v13 : f32, i32
  } -> (tensor<420xf32>, tensor<420xi32>)
  return %v5 : tensor<420xi32>
}
