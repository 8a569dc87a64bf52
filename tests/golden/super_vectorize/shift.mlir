func.func @shift(%x: memref<20xi32>) {
  affine.for %i = 4 to 20 {
    %v = affine.load %x[%i - 4] : memref<20xi32>
    affine.store %v, %x[%i] : memref<20xi32>
  }
  return
}
