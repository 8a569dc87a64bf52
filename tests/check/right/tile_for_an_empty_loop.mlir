// Where the inner loop has no trip, its slice lies outside the producer.
module {
  func.func @f(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>, %arg2: tensor<2xi32>) -> tensor<2xi32> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c6 = arith.constant 6 : index
    %0 = linalg.add ins(%arg0, %arg0 : tensor<4xi32>, tensor<4xi32>) outs(%arg1 : tensor<4xi32>) -> tensor<4xi32>
    %1 = scf.for %arg3 = %c0 to %c6 step %c1 iter_args(%arg4 = %arg2) -> (tensor<2xi32>) {
      %2 = scf.for %arg5 = %arg3 to %c3 step %c1 iter_args(%arg6 = %arg4) -> (tensor<2xi32>) {
        %3 = tensor.extract_slice %0[%arg3] [2] [1] : tensor<4xi32> to tensor<2xi32>
        %4 = linalg.mul ins(%3, %arg6 : tensor<2xi32>, tensor<2xi32>) outs(%arg6 : tensor<2xi32>) -> tensor<2xi32>
        scf.yield %4 : tensor<2xi32>
      }
      scf.yield %2 : tensor<2xi32>
    }
    return %1 : tensor<2xi32>
  }
}
