// out[n, y, x, c] = sum over r, s of image[n, y + r, x + s, c] * filter[r, s, c]
func.func @kernel(%image: tensor<?x?x?x?xf32>, %filter: tensor<3x3x?xf32>,
                  %out: tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32> {
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%out : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
  %result = linalg.depthwise_conv_2d_nhwc_hwc
      {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%image, %filter : tensor<?x?x?x?xf32>, tensor<3x3x?xf32>)
      outs(%zeros : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
  return %result : tensor<?x?x?x?xf32>
}
