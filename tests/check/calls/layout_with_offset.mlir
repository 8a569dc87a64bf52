// The symbol scales a constant too.
// CALL: 16xf32
module {
  func.func @f(%arg0: memref<16xf32>) -> f32 {
    %c0 = arith.constant 0 : index
    %0 = memref.subview %arg0[2] [4] [2] : memref<16xf32> to memref<4xf32, strided<[2], offset: 2>>
    %1 = memref.cast %0 : memref<4xf32, strided<[2], offset: 2>> to memref<4xf32, affine_map<(d0)[s0] -> ((d0 + 1) * s0)>>
    %2 = memref.load %1[%c0] : memref<4xf32, affine_map<(d0)[s0] -> ((d0 + 1) * s0)>>
    return %2 : f32
  }
}
