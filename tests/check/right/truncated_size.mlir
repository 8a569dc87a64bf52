func.func @f(%arg0: f32, %arg1: tensor<?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c257 = arith.constant 257 : index
  %0 = tensor.dim %arg1, %c0 : tensor<?xf32>
  %1 = arith.muli %0, %c257 : index
  %2 = arith.index_cast %1 : index to i8
  %c1_i8 = arith.constant 1 : i8
  %3 = tensor.from_elements %2, %c1_i8 : tensor<2xi8>
  %4 = tensor.empty(%0) : tensor<?xf32>
  %5 = linalg.fill ins(%arg0 : f32) outs(%4 : tensor<?xf32>) -> tensor<?xf32>
  %6 = tensor.reshape %5(%3) : (tensor<?xf32>, tensor<2xi8>) -> tensor<?x?xf32>
  return %6 : tensor<?x?xf32>
}
