func.func @scale(%x: tensor<?x6xf32>, %out: tensor<?x6xf32>) -> tensor<?x6xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
                       iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<?x6xf32>) outs(%out : tensor<?x6xf32>) {
  ^bb0(%v: f32, %unused: f32):
    %two = arith.constant 2.0 : f32
    %twice = arith.mulf %v, %two : f32
    linalg.yield %twice : f32
  } -> tensor<?x6xf32>
  return %r : tensor<?x6xf32>
}
