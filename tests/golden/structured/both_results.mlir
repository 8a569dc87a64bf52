func.func @chain(%x: tensor<?xf32>, %e: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %exp = linalg.exp ins(%x : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %neg = linalg.negf ins(%exp : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  return %exp, %neg : tensor<?xf32>, tensor<?xf32>
}
