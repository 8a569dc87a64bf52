func.func @f(%a: tensor<1x2x4x4xf32>, %b: tensor<2x2xf32>, %c: tensor<1x1x2x4xf32>) -> tensor<1x1x2x4xf32> {
  %r = linalg.pooling_nhwc_max {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
      ins(%a, %b : tensor<1x2x4x4xf32>, tensor<2x2xf32>)
      outs(%c : tensor<1x1x2x4xf32>) -> tensor<1x1x2x4xf32>
  return %r : tensor<1x1x2x4xf32>
}
