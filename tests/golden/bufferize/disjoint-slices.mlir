func.func @halves(%t: tensor<8xf32>) -> tensor<8xf32> {
  %low = tensor.extract_slice %t[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %high = tensor.extract_slice %t[4] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %a = linalg.square ins(%low : tensor<4xf32>) outs(%low : tensor<4xf32>) -> tensor<4xf32>
  %b = linalg.negf ins(%high : tensor<4xf32>) outs(%high : tensor<4xf32>) -> tensor<4xf32>
  %first = tensor.insert_slice %a into %t[0] [4] [1] : tensor<4xf32> into tensor<8xf32>
  %both = tensor.insert_slice %b into %first[4] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %both : tensor<8xf32>
}

func.func @swap_rows(%t: tensor<64x4xf32>) -> tensor<64x4xf32> {
  %a = tensor.extract_slice %t[0, 0] [1, 4] [1, 1] : tensor<64x4xf32> to tensor<4xf32>
  %b = tensor.extract_slice %t[9, 0] [1, 4] [1, 1] : tensor<64x4xf32> to tensor<4xf32>
  %first = tensor.insert_slice %b into %t[0, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<64x4xf32>
  %both = tensor.insert_slice %a into %first[9, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<64x4xf32>
  return %both : tensor<64x4xf32>
}
