#id = affine_map<(i) -> (i)>
func.func @f(%o: tensor<5xf32>) -> tensor<5xf32> {
  %r = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]}
      outs(%o : tensor<5xf32>) {
  ^bb0(%old: f32):
    vector.print %old : f32
    linalg.yield %old : f32
  } -> tensor<5xf32>
  return %r : tensor<5xf32>
}
