func.func @f(%arg0: tensor<8xf32>, %arg1: tensor<8xf32>, %arg2: index) -> tensor<?xf32> {
  %c4 = arith.constant 4 : index
  %0 = arith.remui %arg2, %c4 : index
  %1 = tensor.extract_slice %arg0[0] [%c4] [1] : tensor<8xf32> to tensor<?xf32>
  %2 = tensor.extract_slice %arg1[0] [%0] [1] : tensor<8xf32> to tensor<?xf32>
  %3 = tensor.empty(%c4) : tensor<?xf32>
  %4 = linalg.abs ins(%1 : tensor<?xf32>) outs(%3 : tensor<?xf32>) -> tensor<?xf32>
  %5 = arith.cmpi eq, %0, %c4 : index
  %6 = scf.if %5 -> (tensor<?xf32>) {
    %7 = linalg.add ins(%4, %1 : tensor<?xf32>, tensor<?xf32>) outs(%2 : tensor<?xf32>) -> tensor<?xf32>
    scf.yield %7 : tensor<?xf32>
  } else {
    scf.yield %2 : tensor<?xf32>
  }
  return %6 : tensor<?xf32>
}
