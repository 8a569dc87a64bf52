func.func @image(%x: tensor<1x2x2x3xf32>, %gap: f32, %w: tensor<2x2x4x3xf32>, %y: tensor<1x2x5x9xf32>) -> tensor<1x2x5x9xf32> {
  %e = tensor.empty() : tensor<1x2x8x11xf32>
  %gaps = linalg.fill ins(%gap : f32) outs(%e : tensor<1x2x8x11xf32>) -> tensor<1x2x8x11xf32>
  %spread = tensor.insert_slice %x into %gaps[0, 0, 2, 2] [1, 2, 2, 3] [1, 1, 2, 3] : tensor<1x2x2x3xf32> into tensor<1x2x8x11xf32>
  %r = linalg.conv_2d_nchw_fchw ins(%spread, %w : tensor<1x2x8x11xf32>, tensor<2x2x4x3xf32>) outs(%y : tensor<1x2x5x9xf32>) -> tensor<1x2x5x9xf32>
  return %r : tensor<1x2x5x9xf32>
}

func.func @grouped(%x: tensor<2x2x3x2x1xi32>, %gap: i32, %w: tensor<2x2x2x2x1xi32>, %y: tensor<2x3x4x2x2xi32>) -> tensor<2x3x4x2x2xi32> {
  %e = tensor.empty() : tensor<2x4x7x2x1xi32>
  %gaps = linalg.fill ins(%gap : i32) outs(%e : tensor<2x4x7x2x1xi32>) -> tensor<2x4x7x2x1xi32>
  %spread = tensor.insert_slice %x into %gaps[0, 1, 0, 0, 0] [2, 2, 3, 2, 1] [1, 1, 2, 1, 1] : tensor<2x2x3x2x1xi32> into tensor<2x4x7x2x1xi32>
  %r = linalg.conv_2d_nhwgc_gfhwc ins(%spread, %w : tensor<2x4x7x2x1xi32>, tensor<2x2x2x2x1xi32>) outs(%y : tensor<2x3x4x2x2xi32>) -> tensor<2x3x4x2x2xi32>
  return %r : tensor<2x3x4x2x2xi32>
}

func.func @ragged(%x: tensor<1x1x2xf32>, %gap: f32, %w: tensor<1x1x3xf32>, %y: tensor<1x1x5xf32>) -> tensor<1x1x5xf32> {
  %e = tensor.empty() : tensor<1x1x7xf32>
  %gaps = linalg.fill ins(%gap : f32) outs(%e : tensor<1x1x7xf32>) -> tensor<1x1x7xf32>
  %spread = tensor.insert_slice %x into %gaps[0, 0, 2] [1, 1, 2] [1, 1, 2] : tensor<1x1x2xf32> into tensor<1x1x7xf32>
  %r = linalg.conv_1d_ncw_fcw ins(%spread, %w : tensor<1x1x7xf32>, tensor<1x1x3xf32>) outs(%y : tensor<1x1x5xf32>) -> tensor<1x1x5xf32>
  return %r : tensor<1x1x5xf32>
}
