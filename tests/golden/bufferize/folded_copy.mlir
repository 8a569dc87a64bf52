func.func @f(%bias: tensor<8xf32>, %a: tensor<8x4xf32>, %x: tensor<4xf32>) -> tensor<8xf32> {
  %empty = tensor.empty() : tensor<8xf32>
  %copy = tensor.insert_slice %bias into %empty[0] [8] [1] : tensor<8xf32> into tensor<8xf32>
  %r = linalg.matvec ins(%a, %x : tensor<8x4xf32>, tensor<4xf32>) outs(%copy : tensor<8xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}
