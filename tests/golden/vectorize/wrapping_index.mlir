#id = affine_map<(i) -> (i)>
func.func @f(%o: tensor<?xindex>) -> tensor<?xindex> {
  %odd = arith.constant 6364136223846793005 : index
  %r = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]}
      outs(%o : tensor<?xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    %hash = arith.muli %i, %odd : index
    linalg.yield %hash : index
  } -> tensor<?xindex>
  return %r : tensor<?xindex>
}
