func.func @clear(%x: memref<3x8xi32>, %v: i32) {
  affine.parallel (%i, %j) = (0, 0) to (3, 8) {
    affine.store %v, %x[%i, %j] : memref<3x8xi32>
  }
  return
}
