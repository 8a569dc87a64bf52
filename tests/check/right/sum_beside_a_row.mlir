func.func @kernel(%x: tensor<?x?xf32>, %last: tensor<?xf32>, %sums: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %r:2 = linalg.generic {indexing_maps = [affine_map<(j, i) -> (i, j)>, affine_map<(j, i) -> (j)>, affine_map<(j, i) -> (i)>], iterator_types = ["reduction", "reduction"]}
      ins(%x : tensor<?x?xf32>) outs(%last, %sums : tensor<?xf32>, tensor<?xf32>) {
  ^bb0(%term: f32, %old: f32, %sum: f32):
    %next = arith.addf %sum, %term : f32
    linalg.yield %term, %next : f32, f32
  } -> (tensor<?xf32>, tensor<?xf32>)
  return %r#0, %r#1 : tensor<?xf32>, tensor<?xf32>
}
