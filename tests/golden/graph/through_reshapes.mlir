func.func @collapsed(%x: tensor<?x3x5xi32>, %o: tensor<?x5xi32>) -> tensor<?x5xi32> {
  %squares = linalg.mul ins(%x, %x : tensor<?x3x5xi32>, tensor<?x3x5xi32>) outs(%x : tensor<?x3x5xi32>) -> tensor<?x3x5xi32>
  %rows = tensor.collapse_shape %squares [[0, 1], [2]] : tensor<?x3x5xi32> into tensor<?x5xi32>
  %r = linalg.add ins(%rows, %o : tensor<?x5xi32>, tensor<?x5xi32>) outs(%o : tensor<?x5xi32>) -> tensor<?x5xi32>
  return %r : tensor<?x5xi32>
}

func.func @expanded(%x: tensor<21xi32>, %o: tensor<7x3xi32>) -> tensor<7x3xi32> {
  %squares = linalg.mul ins(%x, %x : tensor<21xi32>, tensor<21xi32>) outs(%x : tensor<21xi32>) -> tensor<21xi32>
  %rows = tensor.expand_shape %squares [[0, 1]] output_shape [7, 3] : tensor<21xi32> into tensor<7x3xi32>
  %r = linalg.add ins(%rows, %o : tensor<7x3xi32>, tensor<7x3xi32>) outs(%o : tensor<7x3xi32>) -> tensor<7x3xi32>
  return %r : tensor<7x3xi32>
}
