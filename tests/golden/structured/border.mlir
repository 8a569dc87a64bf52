func.func @border(%x: tensor<5xf32>, %padding: f32, %out: tensor<14xf32>) -> tensor<14xf32> {
  %padded = tensor.pad %x low[6] high[3] {
  ^bb0(%i: index):
    tensor.yield %padding : f32
  } : tensor<5xf32> to tensor<14xf32>
  %r = linalg.negf ins(%padded : tensor<14xf32>) outs(%out : tensor<14xf32>) -> tensor<14xf32>
  return %r : tensor<14xf32>
}
