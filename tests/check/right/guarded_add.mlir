func.func @f(%arg0: tensor<?x3xi32>, %arg1: tensor<3xi32>, %arg2: tensor<4xi32>, %arg3: index) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c0_i32 = arith.constant 0 : i32
  %0 = tensor.dim %arg0, %c0 : tensor<?x3xi32>
  %1 = tensor.cast %arg2 : tensor<4xi32> to tensor<?xi32>
  %2 = tensor.empty(%0) : tensor<?xi32>
  %3 = linalg.fill ins(%c0_i32 : i32) outs(%2 : tensor<?xi32>) -> tensor<?xi32>
  %4 = linalg.matvec ins(%arg0, %arg1 : tensor<?x3xi32>, tensor<3xi32>) outs(%3 : tensor<?xi32>) -> tensor<?xi32>
  %5 = arith.cmpi eq, %0, %c4 : index
  %6 = scf.if %5 -> (tensor<?xi32>) {
    %7 = linalg.add ins(%4, %1 : tensor<?xi32>, tensor<?xi32>) outs(%2 : tensor<?xi32>) -> tensor<?xi32>
    scf.yield %7 : tensor<?xi32>
  } else {
    scf.yield %1 : tensor<?xi32>
  }
  return %6 : tensor<?xi32>
}
