#id = affine_map<(c, h, w) -> (c, h, w)>
func.func @upsample(%x: tensor<2x2x2x3xf32>) -> tensor<6x4x4xf32> {
  %two = arith.constant 2 : index
  %e = tensor.empty() : tensor<2x3x2x2xf32>
  %planes = linalg.transpose ins(%x : tensor<2x2x2x3xf32>) outs(%e : tensor<2x3x2x2xf32>) permutation = [2, 3, 0, 1]
  %merged = tensor.collapse_shape %planes [[0, 1], [2], [3]] : tensor<2x3x2x2xf32> into tensor<6x2x2xf32>
  %out = tensor.empty() : tensor<6x4x4xf32>
  %large = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel", "parallel", "parallel"]} outs(%out : tensor<6x4x4xf32>) {
  ^bb0(%unused: f32):
    %c = linalg.index 0 : index
    %h = linalg.index 1 : index
    %w = linalg.index 2 : index
    %row = arith.divui %h, %two : index
    %column = arith.divui %w, %two : index
    %v = tensor.extract %merged[%c, %row, %column] : tensor<6x2x2xf32>
    linalg.yield %v : f32
  } -> tensor<6x4x4xf32>
  %r = linalg.abs ins(%large : tensor<6x4x4xf32>) outs(%out : tensor<6x4x4xf32>) -> tensor<6x4x4xf32>
  return %r : tensor<6x4x4xf32>
}
