func.func @strided(%x: memref<4x3xf32, strided<[8, 1]>>) {
  linalg.exp ins(%x : memref<4x3xf32, strided<[8, 1]>>) outs(%x : memref<4x3xf32, strided<[8, 1]>>)
  return
}
