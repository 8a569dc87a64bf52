// The size is absurd where the branch is not taken.
// CALL: 100 0
func.func @f(%arg0: index, %arg1: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c-9000000000000000 = arith.constant -9000000000000000 : index
  %cst = arith.constant 1.0 : f32
  %0 = arith.cmpi ne, %arg1, %c0 : index
  %1 = scf.for %arg2 = %c0 to %arg0 step %c1 iter_args(%arg3 = %cst) -> (f32) {
    %2 = scf.if %0 -> (f32) {
      %3 = arith.subi %arg1, %c-9000000000000000 : index
      %4 = tensor.generate %3 {
      ^bb0(%arg4: index):
        %8 = arith.index_cast %arg4 : index to i32
        %9 = arith.sitofp %8 : i32 to f32
        %10 = arith.addf %9, %arg3 : f32
        tensor.yield %10 : f32
      } : tensor<?xf32>
      %5 = tensor.from_elements %cst : tensor<f32>
      %6 = linalg.reduce ins(%4 : tensor<?xf32>) outs(%5 : tensor<f32>) dimensions = [0] (%arg4: f32, %arg5: f32) {
        %8 = arith.addf %arg5, %arg4 : f32
        linalg.yield %8 : f32
      }
      %7 = tensor.extract %6[] : tensor<f32>
      scf.yield %7 : f32
    } else {
      scf.yield %arg3 : f32
    }
    scf.yield %2 : f32
  }
  return %1 : f32
}
