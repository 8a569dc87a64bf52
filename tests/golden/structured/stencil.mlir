func.func @stencil(%x: tensor<12xf32>, %out: tensor<10xf32>) -> tensor<10xf32> {
  %e = tensor.empty() : tensor<12xf32>
  %exp = linalg.exp ins(%x : tensor<12xf32>) outs(%e : tensor<12xf32>) -> tensor<12xf32>
  %left = tensor.extract_slice %exp[0] [10] [1] : tensor<12xf32> to tensor<10xf32>
  %right = tensor.extract_slice %exp[2] [10] [1] : tensor<12xf32> to tensor<10xf32>
  %r = linalg.sub ins(%left, %right : tensor<10xf32>, tensor<10xf32>) outs(%out : tensor<10xf32>) -> tensor<10xf32>
  return %r : tensor<10xf32>
}
