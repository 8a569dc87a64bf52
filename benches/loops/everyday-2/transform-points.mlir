// points @ rotation + translation.
func.func @kernel(%arg_p: tensor<10000x3xf32>, %arg_r: tensor<3x3xf32>, %arg_t: tensor<3xf32>, %arg_o: tensor<10000x3xf32>) -> tensor<10000x3xf32> {
  %v1 = linalg.broadcast ins(%arg_t : tensor<3xf32>) outs(%arg_o : tensor<10000x3xf32>) dimensions = [0]
  %v2 = linalg.matmul ins(%arg_p, %arg_r : tensor<10000x3xf32>, tensor<3x3xf32>) outs(%v1 : tensor<10000x3xf32>) -> tensor<10000x3xf32>
  return %v2 : tensor<10000x3xf32>
}
