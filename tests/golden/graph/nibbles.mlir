func.func @linear(%x: tensor<1x8xi32>, %low: tensor<3x4x1xi32>, %high: tensor<3x4x1xi32>, %out: tensor<1x3xi32>) -> tensor<1x3xi32> {
  %pairs = tensor.concat dim(2) %low, %high : (tensor<3x4x1xi32>, tensor<3x4x1xi32>) -> tensor<3x4x2xi32>
  %rows = tensor.collapse_shape %pairs [[0], [1, 2]] : tensor<3x4x2xi32> into tensor<3x8xi32>
  %e = tensor.empty() : tensor<8x3xi32>
  %w = linalg.transpose ins(%rows : tensor<3x8xi32>) outs(%e : tensor<8x3xi32>) permutation = [1, 0]
  %r = linalg.matmul ins(%x, %w : tensor<1x8xi32>, tensor<8x3xi32>) outs(%out : tensor<1x3xi32>) -> tensor<1x3xi32>
  return %r : tensor<1x3xi32>
}
