func.func @f(%row: tensor<35xf32>) -> tensor<35x4xf32> {
  %empty = tensor.empty() : tensor<35x4xf32>
  %wide = linalg.broadcast ins(%row : tensor<35xf32>) outs(%empty : tensor<35x4xf32>) dimensions = [1]
  return %wide : tensor<35x4xf32>
}
