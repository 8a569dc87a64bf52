func.func @f(%a: tensor<2x5xf32>, %b: tensor<2x5xf32>, %c: tensor<2x5xf32>) -> tensor<2x5xf32> {
  %r = linalg.add ins(%a, %b : tensor<2x5xf32>, tensor<2x5xf32>)
      outs(%c : tensor<2x5xf32>) -> tensor<2x5xf32>
  return %r : tensor<2x5xf32>
}
