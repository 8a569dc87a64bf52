// After the first trip the tensor is too short for the window, and the inner loop has no trip.
module {
  func.func @f(%arg0: tensor<8xi32>) -> tensor<?xi32> {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c1_0 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c0_i32 = arith.constant 0 : i32
    %cst = arith.constant dense<1> : vector<4xi32>
    %0 = tensor.cast %arg0 : tensor<8xi32> to tensor<?xi32>
    %1 = vector.transfer_write %cst, %0[%c2] {in_bounds = [true]} : vector<4xi32>, tensor<?xi32>
    %2 = scf.for %arg1 = %c0 to %c2 step %c1_0 iter_args(%arg2 = %1) -> (tensor<?xi32>) {
      %3 = arith.subi %c1, %arg1 : index
      %4 = scf.for %arg3 = %c0 to %3 step %c1_0 iter_args(%arg4 = %arg2) -> (tensor<?xi32>) {
        %7 = vector.transfer_read %arg4[%c2], %c0_i32 {in_bounds = [true]} : tensor<?xi32>, vector<4xi32>
        %8 = arith.addi %7, %7 : vector<4xi32>
        %9 = vector.transfer_write %8, %arg4[%c2] {in_bounds = [true]} : vector<4xi32>, tensor<?xi32>
        scf.yield %9 : tensor<?xi32>
      }
      %5 = arith.addi %c1, %c2 : index
      %6 = tensor.extract_slice %4[0] [%5] [1] : tensor<?xi32> to tensor<?xi32>
      scf.yield %6 : tensor<?xi32>
    }
    return %2 : tensor<?xi32>
  }
}
