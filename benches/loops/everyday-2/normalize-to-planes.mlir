// HWC bytes to normalized CHW floats.
func.func @kernel(%arg_x: tensor<224x224x3xi8>, %arg_mean: tensor<3xf32>, %arg_scale: tensor<3xf32>, %arg_o: tensor<3x224x224xf32>) -> tensor<3x224x224xf32> {
  %c0 = arith.constant 3.921568627e-03 : f32
  %v1 = tensor.empty() : tensor<3x224x224xi8>
  %v2 = linalg.transpose ins(%arg_x : tensor<224x224x3xi8>) outs(%v1 : tensor<3x224x224xi8>) permutation = [2, 0, 1]
  %v3 = linalg.generic {indexing_maps = [affine_map<(c, i, j) -> (c, i, j)>, affine_map<(c, i, j) -> (c)>, affine_map<(c, i, j) -> (c)>, affine_map<(c, i, j) -> (c, i, j)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%v2, %arg_mean, %arg_scale : tensor<3x224x224xi8>, tensor<3xf32>, tensor<3xf32>) outs(%arg_o : tensor<3x224x224xf32>) {
  ^bb0(%v4: i8, %v5: f32, %v6: f32, %v7: f32):
    %v8 = arith.uitofp %v4 : i8 to f32
    %v9 = arith.mulf %v8, %c0 : f32
    %v10 = arith.subf %v9, %v5 : f32
    %v11 = arith.mulf %v10, %v6 : f32
    linalg.yield %v11 : f32
  } -> (tensor<3x224x224xf32>)
  return %v3 : tensor<3x224x224xf32>
}
