// The sum keeps its order at any distance.
// CALL: 256xf32 32
module {
  func.func @f(%arg0: memref<256xf32>, %arg1: index) -> f32 {
    %cst = arith.constant 0.0 : f32
    %0 = affine.for %arg2 = 64 to 192 iter_args(%arg3 = %cst) -> (f32) {
      %1 = affine.load %arg0[%arg2 - symbol(%arg1)] : memref<256xf32>
      affine.store %1, %arg0[%arg2] : memref<256xf32>
      %2 = arith.addf %arg3, %1 : f32
      affine.yield %2 : f32
    }
    return %0 : f32
  }
}
