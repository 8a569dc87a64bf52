// out[i] = sum over k of signal[i + k] * weights[k]
func.func @kernel(%signal: tensor<?xf32>, %weights: tensor<?xf32>,
                  %out: tensor<?xf32>) -> tensor<?xf32> {
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%out : tensor<?xf32>) -> tensor<?xf32>
  %result = linalg.conv_1d ins(%signal, %weights : tensor<?xf32>, tensor<?xf32>)
      outs(%zeros : tensor<?xf32>) -> tensor<?xf32>
  return %result : tensor<?xf32>
}
