// PixelShuffle(2): reshape, transpose, reshape.
func.func @kernel(%arg_x: tensor<12x60x60xf32>, %arg_o: tensor<3x120x120xf32>) -> tensor<3x120x120xf32> {
  %v1 = tensor.expand_shape %arg_x [[0, 1, 2], [3], [4]] output_shape [3, 2, 2, 60, 60] : tensor<12x60x60xf32> into tensor<3x2x2x60x60xf32>
  %v2 = tensor.expand_shape %arg_o [[0], [1, 2], [3, 4]] output_shape [3, 60, 2, 60, 2] : tensor<3x120x120xf32> into tensor<3x60x2x60x2xf32>
  %v3 = linalg.transpose ins(%v1 : tensor<3x2x2x60x60xf32>) outs(%v2 : tensor<3x60x2x60x2xf32>) permutation = [0, 3, 1, 4, 2]
  %v4 = tensor.collapse_shape %v3 [[0], [1, 2], [3, 4]] : tensor<3x60x2x60x2xf32> into tensor<3x120x120xf32>
  return %v4 : tensor<3x120x120xf32>
}
