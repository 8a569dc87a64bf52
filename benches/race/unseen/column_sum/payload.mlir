// out[j] = sum over i of x[i, j], in order
func.func @kernel(%x: tensor<?x?xf32>, %out: tensor<?xf32>) -> tensor<?xf32> {
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%out : tensor<?xf32>) -> tensor<?xf32>
  %sums = linalg.reduce { arith.addf } ins(%x : tensor<?x?xf32>) outs(%zeros : tensor<?xf32>)
      dimensions = [0]
  return %sums : tensor<?xf32>
}
