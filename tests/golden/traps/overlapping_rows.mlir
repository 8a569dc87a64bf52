func.func @windows(%out: memref<4x6xi32, strided<[2, 1]>>, %x: i32) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 6 {
      %old = affine.load %out[%i, %j] : memref<4x6xi32, strided<[2, 1]>>
      %new = arith.subi %x, %old : i32
      affine.store %new, %out[%i, %j] : memref<4x6xi32, strided<[2, 1]>>
    }
  }
  linalg.fill ins(%x : i32) outs(%out : memref<4x6xi32, strided<[2, 1]>>)
  return
}
