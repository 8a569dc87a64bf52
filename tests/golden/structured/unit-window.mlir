func.func @scale(%x: tensor<10xi32>, %tap: tensor<1xi32>, %out: tensor<8xi32>) -> tensor<8xi32> {
  %r = linalg.conv_1d ins(%x, %tap : tensor<10xi32>, tensor<1xi32>) outs(%out : tensor<8xi32>) -> tensor<8xi32>
  return %r : tensor<8xi32>
}
