func.func @transforms(%filter: tensor<2x3x3x1xf32>, %image: tensor<1x6x6x1xf32>, %f: tensor<4x4x1x2xf32>,
    %tiles: tensor<4x4x2x2x1x1xf32>, %out: tensor<1x4x4x1xf32>) -> (tensor<4x4x1x2xf32>, tensor<1x4x4x1xf32>) {
  %g = linalg.winograd_filter_transform fmr(F_2_3) ins(%filter : tensor<2x3x3x1xf32>)
      outs(%f : tensor<4x4x1x2xf32>) -> tensor<4x4x1x2xf32>
  %d = linalg.winograd_input_transform fmr(F_2_3) ins(%image : tensor<1x6x6x1xf32>)
      outs(%tiles : tensor<4x4x2x2x1x1xf32>) -> tensor<4x4x2x2x1x1xf32>
  %y = linalg.winograd_output_transform fmr(F_2_3) ins(%d : tensor<4x4x2x2x1x1xf32>)
      outs(%out : tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>
  return %g, %y : tensor<4x4x1x2xf32>, tensor<1x4x4x1xf32>
}
