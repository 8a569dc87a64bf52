func.func @column_sums(%x: memref<3x8xi32>) {
  %zero = arith.constant 0 : i32
  %temp = memref.alloca() : memref<i32>
  affine.for %j = 0 to 8 {
    affine.store %zero, %temp[] : memref<i32>
    affine.for %i = 0 to 3 {
      %v = affine.load %x[%i, %j] : memref<3x8xi32>
      %old = affine.load %temp[] : memref<i32>
      %new = arith.addi %old, %v : i32
      affine.store %new, %temp[] : memref<i32>
    }
    %sum = affine.load %temp[] : memref<i32>
    affine.store %sum, %x[0, %j] : memref<3x8xi32>
  }
  return
}
