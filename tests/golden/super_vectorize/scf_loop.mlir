func.func @ramp(%x: memref<10xi32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c10 = arith.constant 10 : i32
  scf.for %i = %c0 to %c10 step %c1 : i32 {
    %at = arith.index_cast %i : i32 to index
    memref.store %i, %x[%at] : memref<10xi32>
  }
  return
}
