func.func @product(%a: tensor<5x4xi32>, %b: tensor<4x6xi32>, %c: tensor<5x6xi32>) -> tensor<5x6xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<5x4xi32>, tensor<4x6xi32>) outs(%c : tensor<5x6xi32>) -> tensor<5x6xi32>
  return %r : tensor<5x6xi32>
}
