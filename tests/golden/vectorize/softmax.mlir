func.func @f(%x: tensor<2x5xf32>, %o: tensor<2x5xf32>) -> tensor<2x5xf32> {
  %r = linalg.softmax dimension(1) ins(%x : tensor<2x5xf32>) outs(%o : tensor<2x5xf32>) -> tensor<2x5xf32>
  return %r : tensor<2x5xf32>
}
