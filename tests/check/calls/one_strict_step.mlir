// One step without `reassoc` fixes the order.
// CALL: 256xf32 f32
module {
  func.func @f(%arg0: memref<256xf32> {llvm.noalias}, %arg1: memref<f32> {llvm.noalias}) {
    affine.for %arg2 = 0 to 128 {
      %0 = affine.load %arg0[%arg2 * 2] : memref<256xf32>
      %1 = affine.load %arg0[%arg2 * 2 + 1] : memref<256xf32>
      %2 = affine.load %arg1[] : memref<f32>
      %3 = arith.addf %2, %0 : f32
      %4 = arith.addf %3, %1 fastmath<reassoc> : f32
      affine.store %4, %arg1[] : memref<f32>
    }
    return
  }
}
