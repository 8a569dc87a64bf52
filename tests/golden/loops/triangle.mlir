func.func @clear_lower(%x: memref<8x8xi32>) {
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      affine.store %zero, %x[%i, %j] : memref<8x8xi32>
    }
  }
  return
}
