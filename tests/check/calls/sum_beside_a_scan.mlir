// The sum in memory keeps its order.
// CALL: 300xi32 300xf32 f32
module {
  func.func @f(%arg0: memref<300xi32>, %arg1: memref<300xf32>, %arg2: memref<f32>) {
    %c0_i32 = arith.constant 0 : i32
    %0 = affine.for %arg3 = 0 to 300 iter_args(%arg4 = %c0_i32) -> (i32) {
      %1 = affine.load %arg0[%arg3] : memref<300xi32>
      %2 = affine.load %arg1[%arg3] : memref<300xf32>
      %3 = affine.load %arg2[] : memref<f32>
      %4 = arith.addf %3, %2 : f32
      affine.store %4, %arg2[] : memref<f32>
      %5 = arith.addi %arg4, %1 : i32
      affine.store %5, %arg0[%arg3] : memref<300xi32>
      affine.yield %5 : i32
    }
    return
  }
}
