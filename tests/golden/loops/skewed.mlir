func.func @skewed(%x: memref<6x6xi32>) {
  affine.for %i = 1 to 6 {
    affine.for %j = 0 to 5 {
      %v = affine.load %x[%i - 1, %j + 1] : memref<6x6xi32>
      affine.store %v, %x[%i, %j] : memref<6x6xi32>
    }
  }
  return
}
