func.func @f(%a: tensor<1x4x6x3xf32>, %b: tensor<3x3x3x8xf32>, %c: tensor<1x2x4x8xf32>) -> tensor<1x2x4x8xf32> {
  %r = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%a, %b : tensor<1x4x6x3xf32>, tensor<3x3x3x8xf32>)
      outs(%c : tensor<1x2x4x8xf32>) -> tensor<1x2x4x8xf32>
  return %r : tensor<1x2x4x8xf32>
}
