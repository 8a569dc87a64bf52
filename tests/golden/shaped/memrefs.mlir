func.func @views(%m: memref<8x8xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %any = memref.cast %m : memref<8x8xf32> to memref<?x?xf32>
  %part = memref.subview %any[%c4, 0] [%c4, %c4] [1, 2] : memref<?x?xf32> to memref<?x?xf32, strided<[?, 2], offset: ?>>
  %row = memref.subview %part[1, 1] [1, 2] [1, 1] : memref<?x?xf32, strided<[?, 2], offset: ?>> to memref<2xf32, strided<[2], offset: ?>>
  %x = memref.load %row[%c1] : memref<2xf32, strided<[2], offset: ?>>
  return %x : f32
}

func.func @unread(%m: memref<4xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %scratch = memref.alloc(%c4) : memref<?xf32>
  memref.copy %m, %scratch : memref<4xf32> to memref<?xf32>
  memref.store %x, %scratch[%c0] : memref<?xf32>
  memref.dealloc %scratch : memref<?xf32>
  memref.copy %m, %m : memref<4xf32> to memref<4xf32>
  return
}
