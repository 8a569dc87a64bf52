func.func @f(%arg0: tensor<64xf32>, %arg1: f32, %arg2: tensor<64xf32>) -> tensor<64xf32> {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %c64 = arith.constant 64 : index
  %0 = scf.for %arg3 = %c0 to %c64 step %c16 iter_args(%arg4 = %arg2) -> (tensor<64xf32>) {
    %1 = vector.transfer_read %arg0[%arg3], %arg1 {in_bounds = [true]} : tensor<64xf32>, vector<16xf32>
    %2 = math.exp %1 : vector<16xf32>
    %3 = vector.transfer_write %2, %arg4[%arg3] {in_bounds = [true]} : vector<16xf32>, tensor<64xf32>
    scf.yield %3 : tensor<64xf32>
  }
  return %0 : tensor<64xf32>
}
