// The sums come near the largest `f16`, so whether they overflow depends on their order.
func.func @f(%a: tensor<96x128xf16>, %b: tensor<128x96xf16>, %c: tensor<96x96xf16>) -> (tensor<96x96xf16>, tensor<96x128xf16>) {
  %scale = arith.constant dense<4096.0> : tensor<96x128xf16>
  %large = arith.mulf %a, %scale : tensor<96x128xf16>
  %sum = linalg.matmul ins(%large, %b : tensor<96x128xf16>, tensor<128x96xf16>) outs(%c : tensor<96x96xf16>) -> tensor<96x96xf16>
  return %sum, %large : tensor<96x96xf16>, tensor<96x128xf16>
}
