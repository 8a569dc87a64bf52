// The second sum keeps its order.
// CALL: 9x16xf32 16x32xf32 9x32xf32 64xf32
module {
  func.func @f(%arg0: memref<9x16xf32>, %arg1: memref<16x32xf32>, %arg2: memref<9x32xf32>, %arg3: memref<64xf32>) {
    affine.for %arg4 = 0 to 9 {
      affine.for %arg5 = 0 to 32 {
        affine.for %arg6 = 0 to 16 {
          %0 = affine.load %arg0[%arg4, %arg6] : memref<9x16xf32>
          %1 = affine.load %arg1[%arg6, %arg5] : memref<16x32xf32>
          %2 = affine.load %arg2[%arg4, %arg5] : memref<9x32xf32>
          %3 = arith.mulf %0, %1 : f32
          %4 = arith.addf %3, %2 : f32
          affine.store %4, %arg2[%arg4, %arg5] : memref<9x32xf32>
          %5 = affine.load %arg3[%arg4] : memref<64xf32>
          %6 = arith.addf %5, %4 : f32
          affine.store %6, %arg3[%arg4] : memref<64xf32>
        }
      }
    }
    return
  }
}
