func.func @convolve(%x: tensor<1x15x2xf32>, %taps: tensor<3x2x4xf32>, %out: tensor<1x6x4xf32>) -> tensor<1x6x4xf32> {
  %r = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>, dilations = dense<2> : tensor<1xi64>}
      ins(%x, %taps : tensor<1x15x2xf32>, tensor<3x2x4xf32>) outs(%out : tensor<1x6x4xf32>) -> tensor<1x6x4xf32>
  return %r : tensor<1x6x4xf32>
}
