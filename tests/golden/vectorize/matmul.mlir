func.func @f(%a: tensor<3x?xf32>, %b: tensor<?x7xf32>, %c: tensor<3x7xf32>) -> tensor<3x7xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<3x?xf32>, tensor<?x7xf32>)
      outs(%c : tensor<3x7xf32>) -> tensor<3x7xf32>
  return %r : tensor<3x7xf32>
}
