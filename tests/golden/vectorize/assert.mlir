#id = affine_map<(i) -> (i)>
func.func @f(%o: tensor<5xindex>) -> tensor<5xindex> {
  %c5 = arith.constant 5 : index
  %r = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]}
      outs(%o : tensor<5xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    %inside = arith.cmpi ult, %i, %c5 : index
    cf.assert %inside, "past the end"
    linalg.yield %i : index
  } -> tensor<5xindex>
  return %r : tensor<5xindex>
}
