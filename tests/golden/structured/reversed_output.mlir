func.func @reverse(%x: tensor<12xi32>, %out: tensor<12xi32>) -> tensor<12xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (11 - i)>],
      iterator_types = ["parallel"]}
      ins(%x : tensor<12xi32>) outs(%out : tensor<12xi32>) {
  ^bb0(%v: i32, %old: i32):
    linalg.yield %v : i32
  } -> tensor<12xi32>
  return %r : tensor<12xi32>
}
