#id = affine_map<(c, h, w) -> (c, h, w)>
func.func @upsample(%x: tensor<2x3x2x2xf32>) -> tensor<4x4x6xf32> {
  %two = arith.constant 2 : index
  %zero = arith.constant 0 : index
  %e = tensor.empty() : tensor<2x2x2x3xf32>
  %planes = linalg.transpose ins(%x : tensor<2x3x2x2xf32>) outs(%e : tensor<2x2x2x3xf32>) permutation = [2, 3, 0, 1]
  %merged = tensor.collapse_shape %planes [[0, 1], [2], [3]] : tensor<2x2x2x3xf32> into tensor<4x2x3xf32>
  %batch = tensor.expand_shape %merged [[0, 1], [2], [3]] output_shape [1, 4, 2, 3] : tensor<4x2x3xf32> into tensor<1x4x2x3xf32>
  %out = tensor.empty() : tensor<4x4x6xf32>
  %large = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel", "parallel", "parallel"]} outs(%out : tensor<4x4x6xf32>) {
  ^bb0(%unused: f32):
    %c = linalg.index 0 : index
    %h = linalg.index 1 : index
    %w = linalg.index 2 : index
    %row = arith.divui %h, %two : index
    %column = arith.divui %w, %two : index
    %v = tensor.extract %batch[%zero, %c, %row, %column] : tensor<1x4x2x3xf32>
    linalg.yield %v : f32
  } -> tensor<4x4x6xf32>
  %r = linalg.abs ins(%large : tensor<4x4x6xf32>) outs(%out : tensor<4x4x6xf32>) -> tensor<4x4x6xf32>
  return %r : tensor<4x4x6xf32>
}
