func.func @f(%a: tensor<2x4xi8>, %b: tensor<4x8xi8>, %c: tensor<2x8xi32>) -> tensor<2x8xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<2x4xi8>, tensor<4x8xi8>)
      outs(%c : tensor<2x8xi32>) -> tensor<2x8xi32>
  return %r : tensor<2x8xi32>
}
