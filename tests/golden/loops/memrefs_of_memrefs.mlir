func.func @main(%arg0: memref<40x40xmemref<4xf32>>, %arg1: memref<40x40xmemref<4xf32>>) {
  affine.for %arg2 = 0 to 40 {
    affine.for %arg3 = 0 to 40 {
      %0 = affine.load %arg0[%arg3, %arg2] : memref<40x40xmemref<4xf32>>
      affine.store %0, %arg1[%arg2, %arg3] : memref<40x40xmemref<4xf32>>
    }
  }
  return
}
