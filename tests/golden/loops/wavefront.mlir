func.func @relax(%u: memref<6x24xi32>) {
  affine.for %i = 1 to 5 {
    affine.for %j = 1 to 23 {
      %above = affine.load %u[%i - 1, %j + 1] : memref<6x24xi32>
      %left = affine.load %u[%i, %j - 1] : memref<6x24xi32>
      %below = affine.load %u[%i + 1, %j] : memref<6x24xi32>
      %both = arith.addi %above, %left : i32
      %new = arith.subi %both, %below : i32
      affine.store %new, %u[%i, %j] : memref<6x24xi32> loc("update")
    }
  }
  return
}
