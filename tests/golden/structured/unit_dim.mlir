func.func @unit_dim(%x: tensor<4x1x3xf32>) -> tensor<4x1x3xf32> {
  %r = linalg.exp ins(%x : tensor<4x1x3xf32>) outs(%x : tensor<4x1x3xf32>) -> tensor<4x1x3xf32>
  return %r : tensor<4x1x3xf32>
}
