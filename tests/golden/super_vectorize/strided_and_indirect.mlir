func.func @lookup(%x: memref<16xi32> {llvm.noalias}, %table: memref<8xi32>) {
  %seven = arith.constant 7 : i32
  affine.for %i = 0 to 14 step 2 {
    %v = affine.load %x[%i] : memref<16xi32>
    %low = arith.andi %v, %seven : i32
    %at = arith.index_cast %low : i32 to index
    %found = memref.load %table[%at] : memref<8xi32>
    affine.store %found, %x[%i] : memref<16xi32>
  }
  return
}
