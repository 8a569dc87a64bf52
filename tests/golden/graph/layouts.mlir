func.func @block(%x: tensor<1x2x5x5xf32>, %w: tensor<4x2x3x3xf32>, %window: tensor<2x2xf32>) -> tensor<1x4x4x4xf32> {
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<1x4x3x3xf32>
  %start = linalg.fill ins(%zero : f32) outs(%e : tensor<1x4x3x3xf32>) -> tensor<1x4x3x3xf32>
  %conv = linalg.conv_2d_nchw_fchw ins(%x, %w : tensor<1x2x5x5xf32>, tensor<4x2x3x3xf32>) outs(%start : tensor<1x4x3x3xf32>) -> tensor<1x4x3x3xf32>
  %abs = linalg.abs ins(%conv : tensor<1x4x3x3xf32>) outs(%e : tensor<1x4x3x3xf32>) -> tensor<1x4x3x3xf32>
  %padded = tensor.pad %abs low[0, 0, 1, 1] high[0, 0, 1, 1] {
  ^bb0(%n: index, %c: index, %i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<1x4x3x3xf32> to tensor<1x4x5x5xf32>
  %o = tensor.empty() : tensor<1x4x4x4xf32>
  %low = linalg.fill ins(%zero : f32) outs(%o : tensor<1x4x4x4xf32>) -> tensor<1x4x4x4xf32>
  %pooled = linalg.pooling_nchw_max ins(%padded, %window : tensor<1x4x5x5xf32>, tensor<2x2xf32>) outs(%low : tensor<1x4x4x4xf32>) -> tensor<1x4x4x4xf32>
  %r = linalg.negf ins(%pooled : tensor<1x4x4x4xf32>) outs(%o : tensor<1x4x4x4xf32>) -> tensor<1x4x4x4xf32>
  return %r : tensor<1x4x4x4xf32>
}
