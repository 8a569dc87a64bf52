func.func @kernel(%b: memref<24x24xi32> {llvm.noalias}, %c: memref<24x24xi32>) {
  %c1 = arith.constant 1 : index
  %end = arith.constant 23 : index
  scf.for %i = %c1 to %end step %c1 {
    scf.for %j = %c1 to %end step %c1 {
      %left = memref.load %c[%i, %j] : memref<24x24xi32>
      %above = arith.subi %i, %c1 : index
      %before = arith.subi %j, %c1 : index
      %corner = memref.load %c[%above, %before] : memref<24x24xi32>
      %sum = arith.addi %left, %corner : i32
      %next = arith.addi %j, %c1 : index
      memref.store %sum, %c[%i, %next] : memref<24x24xi32>
    }
  }
  return
}
