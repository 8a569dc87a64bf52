// The offset leaves room for the stride.
module {
  func.func @f(%arg0: f32) -> f32 {
    %c1 = arith.constant 1 : index
    %0 = memref.alloc() : memref<8xf32, strided<[-1], offset: 7>>
    memref.store %arg0, %0[%c1] : memref<8xf32, strided<[-1], offset: 7>>
    %1 = memref.load %0[%c1] : memref<8xf32, strided<[-1], offset: 7>>
    memref.dealloc %0 : memref<8xf32, strided<[-1], offset: 7>>
    return %1 : f32
  }
}
