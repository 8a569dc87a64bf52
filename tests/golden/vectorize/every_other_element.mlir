#id = affine_map<(i) -> (i)>
func.func @f(%x: tensor<9xf32>, %o: tensor<5xf32>) -> tensor<5xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i * 2)>, #id], iterator_types = ["parallel"]}
      ins(%x : tensor<9xf32>) outs(%o : tensor<5xf32>) {
  ^bb0(%e: f32, %old: f32):
    linalg.yield %e : f32
  } -> tensor<5xf32>
  return %r : tensor<5xf32>
}
