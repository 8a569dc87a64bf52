// As written the sum stays at its first term. In another order the others overflow, and give NaN.
func.func @f(%x: tensor<64xf16>) -> (tensor<f16>, tensor<64xf16>) {
  %scale = arith.constant dense<2048.0> : tensor<64xf16>
  %start = arith.constant dense<0xFC00> : tensor<f16>
  %sizes = math.absf %x : tensor<64xf16>
  %terms = arith.mulf %sizes, %scale : tensor<64xf16>
  %sum = linalg.reduce { arith.addf } ins(%terms : tensor<64xf16>) outs(%start : tensor<f16>) dimensions = [0]
  return %sum, %terms : tensor<f16>, tensor<64xf16>
}
