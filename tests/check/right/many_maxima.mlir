func.func @kernel(%x: tensor<6x7x6xf32>) -> tensor<7x6xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<7x6xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<7x6xf32>) -> tensor<7x6xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(k, i, j) -> (k, i, j)>, affine_map<(k, i, j) -> (i, j)>], iterator_types = ["reduction", "parallel", "parallel"]}
      ins(%x : tensor<6x7x6xf32>) outs(%zeros : tensor<7x6xf32>) {
  ^bb0(%a: f32, %most: f32):
    %more = arith.maxnumf %most, %a : f32
    linalg.yield %more : f32
  } -> tensor<7x6xf32>
  return %r : tensor<7x6xf32>
}
