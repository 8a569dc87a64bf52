func.func @f(%a: tensor<8xf32>) -> tensor<8xf32> {
  %e = linalg.exp ins(%a : tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %n = linalg.negf ins(%e : tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  return %n : tensor<8xf32>
}
