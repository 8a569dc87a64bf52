func.func @scratch(%x: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %t = memref.alloca() : memref<1xi32>
    %v = affine.load %x[%i] : memref<8xi32>
    affine.store %v, %t[0] : memref<1xi32>
  }
  return
}
