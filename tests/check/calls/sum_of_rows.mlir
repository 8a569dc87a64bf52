// The sum of the rows keeps its order.
// CALL: 64x64xf32 64x64xf32 64xf32 f32
module {
  func.func @f(%arg0: memref<64x64xf32>, %arg1: memref<64x64xf32>, %arg2: memref<64xf32>, %arg3: memref<f32>) {
    %cst = arith.constant 0.0 : f32
    affine.for %arg4 = 0 to 64 {
      %0 = affine.for %arg5 = 0 to 64 iter_args(%arg6 = %cst) -> (f32) {
        %3 = affine.load %arg0[%arg4, %arg5] : memref<64x64xf32>
        %4 = arith.addf %arg6, %3 : f32
        affine.yield %4 : f32
      }
      %1 = affine.load %arg3[] : memref<f32>
      %2 = arith.addf %1, %0 : f32
      affine.store %2, %arg3[] : memref<f32>
    }
    return
  }
}
