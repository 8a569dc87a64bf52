func.func @sum(%x: memref<?x?xi32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %rows = memref.dim %x, %c0 : memref<?x?xi32>
  %columns = memref.dim %x, %c1 : memref<?x?xi32>
  %all = scf.for %i = %c1 to %rows step %c3 iter_args(%outer = %c0) -> index {
    %square = arith.muli %i, %i : index
    %row = scf.for %j = %c3 to %columns step %c1 iter_args(%inner = %outer) -> index {
      %scaled = arith.muli %inner, %c3 : index
      %mixed = arith.xori %square, %j : index
      %next = arith.addi %scaled, %mixed : index
      scf.yield %next : index
    }
    scf.yield %row : index
  }
  return %all : index
}
