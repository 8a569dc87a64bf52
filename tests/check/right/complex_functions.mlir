func.func @turn(%x: tensor<?xcomplex<f32>>, %out: tensor<?xcomplex<f32>>) -> tensor<?xcomplex<f32>> {
  %r = linalg.map ins(%x : tensor<?xcomplex<f32>>) outs(%out : tensor<?xcomplex<f32>>)
    (%number: complex<f32>, %old: complex<f32>) {
      %power = complex.exp %number : complex<f32>
      linalg.yield %power : complex<f32>
    }
  return %r : tensor<?xcomplex<f32>>
}
