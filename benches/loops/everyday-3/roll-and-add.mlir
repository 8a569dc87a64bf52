// x + b + roll(x, (-3, -3)), with the roll as slices and concatenations.
func.func @kernel(%arg_x: tensor<28x28x96xf32>, %arg_b: tensor<96xf32>, %arg_o: tensor<28x28x96xf32>) -> tensor<28x28x96xf32> {
  %v1 = tensor.extract_slice %arg_x[3, 0, 0] [25, 28, 96] [1, 1, 1] : tensor<28x28x96xf32> to tensor<25x28x96xf32>
  %v2 = tensor.extract_slice %arg_x[0, 0, 0] [3, 28, 96] [1, 1, 1] : tensor<28x28x96xf32> to tensor<3x28x96xf32>
  %v3 = tensor.concat dim(0) %v1, %v2 : (tensor<25x28x96xf32>, tensor<3x28x96xf32>) -> tensor<28x28x96xf32>
  %v4 = tensor.extract_slice %v3[0, 3, 0] [28, 25, 96] [1, 1, 1] : tensor<28x28x96xf32> to tensor<28x25x96xf32>
  %v5 = tensor.extract_slice %v3[0, 0, 0] [28, 3, 96] [1, 1, 1] : tensor<28x28x96xf32> to tensor<28x3x96xf32>
  %v6 = tensor.concat dim(1) %v4, %v5 : (tensor<28x25x96xf32>, tensor<28x3x96xf32>) -> tensor<28x28x96xf32>
  %v7 = linalg.generic {indexing_maps = [affine_map<(i, j, c) -> (i, j, c)>, affine_map<(i, j, c) -> (c)>, affine_map<(i, j, c) -> (i, j, c)>, affine_map<(i, j, c) -> (i, j, c)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg_x, %arg_b, %v6 : tensor<28x28x96xf32>, tensor<96xf32>, tensor<28x28x96xf32>) outs(%arg_o : tensor<28x28x96xf32>) {
  ^bb0(%v8: f32, %v9: f32, %v10: f32, %v11: f32):
    %v12 = arith.addf %v8, %v9 : f32
    %v13 = arith.addf %v12, %v10 : f32
    linalg.yield %v13 : f32
  } -> (tensor<28x28x96xf32>)
  return %v7 : tensor<28x28x96xf32>
}
