func.func @shift(%x: memref<9xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
    %after = arith.addi %i, %c1 : index
    %v = memref.load %x[%i] : memref<9xi32>
    memref.store %v, %x[%after] : memref<9xi32>
  }
  return
}
