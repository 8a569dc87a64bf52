func.func @printing(%x: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      outs(%x : tensor<?x?xi32>) {
  ^bb0(%v: i32):
    vector.print %v : i32
    linalg.yield %v : i32
  } -> tensor<?x?xi32>
  %s = linalg.add ins(%r, %r : tensor<?x?xi32>, tensor<?x?xi32>) outs(%x : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %s : tensor<?x?xi32>
}
