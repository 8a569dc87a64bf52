func.func @k(%x: tensor<1x20011xf16>, %o: tensor<1x20011xf16>) -> tensor<1x20011xf16> {
  %r = linalg.softmax dimension(1) ins(%x : tensor<1x20011xf16>) outs(%o : tensor<1x20011xf16>) -> tensor<1x20011xf16>
  return %r : tensor<1x20011xf16>
}
