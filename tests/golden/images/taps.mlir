func.func @filter(%x: tensor<7xf32>, %taps: tensor<3xf32>, %out: tensor<5xf32>) -> tensor<5xf32> {
  %r = linalg.conv_1d ins(%x, %taps : tensor<7xf32>, tensor<3xf32>) outs(%out : tensor<5xf32>) -> tensor<5xf32>
  return %r : tensor<5xf32>
}
