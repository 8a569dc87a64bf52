func.func @kernel(%x: memref<49xf64>, %value: f64) {
  affine.for %i = 1 to 7 step 2 {
    affine.for %j = 1 to 7 {
      affine.store %value, %x[%j * 7 + %i] : memref<49xf64>
    }
  }
  return
}
