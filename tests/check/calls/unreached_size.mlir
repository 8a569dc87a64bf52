// A loop with no trip needs no memory.
// CALL: 0 1000000000000000
module {
  func.func @f(%arg0: index, %arg1: index) -> f32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %cst = arith.constant 1.0 : f32
    %0 = scf.for %arg2 = %c0 to %arg0 step %c1 iter_args(%arg3 = %cst) -> (f32) {
      %1 = tensor.splat %arg3[%arg1] : tensor<?xf32>
      %2 = tensor.insert %cst into %1[%c0] : tensor<?xf32>
      %3 = tensor.extract %2[%arg2] : tensor<?xf32>
      %4 = arith.addf %3, %arg3 : f32
      scf.yield %4 : f32
    }
    return %0 : f32
  }
}
