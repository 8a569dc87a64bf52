// The size is negative where the loop has no trip.
module {
  func.func @f(%arg0: f32, %arg1: tensor<?xf32>) -> f32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c99 = arith.constant 99 : index
    %0 = tensor.dim %arg1, %c0 : tensor<?xf32>
    %1 = scf.for %arg2 = %c99 to %0 step %c1 iter_args(%arg3 = %arg0) -> (f32) {
      %2 = arith.subi %0, %c99 : index
      %3 = tensor.empty(%2) : tensor<?xf32>
      %4 = linalg.fill ins(%arg3 : f32) outs(%3 : tensor<?xf32>) -> tensor<?xf32>
      %5 = tensor.extract %4[%c0] : tensor<?xf32>
      scf.yield %5 : f32
    }
    return %1 : f32
  }
}
