func.func @kernel(%x: tensor<400x512xf16>, %w: tensor<512x64xf16>, %start: tensor<400x64xf16>) -> tensor<400x64xf16> {
  %zero = arith.constant 0.0 : f16
  %scale = arith.constant dense<0.3> : tensor<512x64xf16>
  %scaled = linalg.mul ins(%w, %scale : tensor<512x64xf16>, tensor<512x64xf16>) outs(%w : tensor<512x64xf16>) -> tensor<512x64xf16>
  %sums = linalg.matmul ins(%x, %scaled : tensor<400x512xf16>, tensor<512x64xf16>) outs(%start : tensor<400x64xf16>) -> tensor<400x64xf16>
  %empty = tensor.empty() : tensor<400x64xf16>
  %signs = linalg.map ins(%sums : tensor<400x64xf16>) outs(%empty : tensor<400x64xf16>)
    (%sum: f16, %old: f16) {
      %pole = arith.divf %sum, %zero : f16
      %sign = math.tanh %pole : f16
      linalg.yield %sign : f16
    }
  return %signs : tensor<400x64xf16>
}
