func.func @f(%x: tensor<600xf16>, %start: tensor<f16>) -> tensor<f16> {
  %r = linalg.reduce ins(%x : tensor<600xf16>) outs(%start : tensor<f16>) dimensions = [0] (%a: f16, %p: f16) {
    %next = arith.mulf %a, %p fastmath<reassoc,nsz> : f16
    linalg.yield %next : f16
  }
  return %r : tensor<f16>
}
