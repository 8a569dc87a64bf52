#id = affine_map<(i) -> (i)>
func.func @f(%x: tensor<5xindex>, %o: tensor<5xindex>) -> tensor<5xindex> {
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
      ins(%x : tensor<5xindex>) outs(%o : tensor<5xindex>) {
  ^bb0(%e: index, %old: index):
    %v = index.divs %old, %e
    linalg.yield %v : index
  } -> tensor<5xindex>
  return %r : tensor<5xindex>
}
