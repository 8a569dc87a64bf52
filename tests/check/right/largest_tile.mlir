// The end of a tile must not overflow.
func.func @f(%lo: index, %n: index, %a: memref<8xi32>, %b: memref<8xi32>) {
  %z = arith.constant 9 : i32
  affine.for %i = %lo to %n {
    affine.store %z, %a[%i] : memref<8xi32>
  }
  affine.for %k = %lo to %n {
    affine.store %z, %b[%k] : memref<8xi32>
  }
  return
}
