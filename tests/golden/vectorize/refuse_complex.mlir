#id = affine_map<(i) -> (i)>
func.func @f(%o: tensor<5xcomplex<f32>>) -> tensor<5xcomplex<f32>> {
  %r = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]}
      outs(%o : tensor<5xcomplex<f32>>) {
  ^bb0(%old: complex<f32>):
    linalg.yield %old : complex<f32>
  } -> tensor<5xcomplex<f32>>
  return %r : tensor<5xcomplex<f32>>
}
