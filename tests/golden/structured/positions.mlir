#all = affine_map<(i, j) -> (i, j)>
func.func @positions(%out: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %r = linalg.generic {indexing_maps = [#all],
      iterator_types = ["parallel", "parallel"]}
      outs(%out : tensor<?x?xi32>) {
  ^bb0(%old: i32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %product = arith.muli %i, %j : index
    %v = arith.index_cast %product : index to i32
    linalg.yield %v : i32
  } -> tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}
