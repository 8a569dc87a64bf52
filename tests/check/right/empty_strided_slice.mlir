func.func @kernel(%x: tensor<6x4xi32>, %y: tensor<1x4xi32>, %n: index) -> tensor<1x4xi32> {
  %rows = affine.min affine_map<()[n] -> (n, 1)>()[%n]
  %first = affine.apply affine_map<()[rows] -> (6 - rows)>()[%rows]
  %from = tensor.extract_slice %x[%first, 0] [%rows, 4] [3, 1] : tensor<6x4xi32> to tensor<?x4xi32>
  %to = tensor.extract_slice %y[0, 0] [%rows, 4] [1, 1] : tensor<1x4xi32> to tensor<?x4xi32>
  %copy = linalg.copy ins(%from : tensor<?x4xi32>) outs(%to : tensor<?x4xi32>) -> tensor<?x4xi32>
  %r = tensor.insert_slice %copy into %y[0, 0] [%rows, 4] [1, 1] : tensor<?x4xi32> into tensor<1x4xi32>
  return %r : tensor<1x4xi32>
}
