func.func @f(%m: memref<4x5xf32, strided<[4, 1]>>) -> f32 {
  %c1 = arith.constant 1 : index
  %r = memref.load %m[%c1, %c1] : memref<4x5xf32, strided<[4, 1]>>
  return %r : f32
}
