func.func @conv(%x: tensor<1x?x3xf32>, %w: tensor<2x3x8xf32>, %out: tensor<1x?x8xf32>) -> tensor<1x?x8xf32> {
  %zero = arith.constant 0.0 : f32
  %start = linalg.fill ins(%zero : f32) outs(%out : tensor<1x?x8xf32>) -> tensor<1x?x8xf32>
  %r = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>, dilations = dense<1> : tensor<1xi64>}
      ins(%x, %w : tensor<1x?x3xf32>, tensor<2x3x8xf32>) outs(%start : tensor<1x?x8xf32>) -> tensor<1x?x8xf32>
  return %r : tensor<1x?x8xf32>
}
