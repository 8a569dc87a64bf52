func.func @sizes(%skipped: memref<?xi8>, %kept: memref<?xi8>) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %from = memref.dim %skipped, %c0 : memref<?xi8>
  %to = memref.dim %kept, %c0 : memref<?xi8>
  %r = scf.for %i = %from to %to step %c4 iter_args(%acc = %c0) -> index {
    %size = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%to]
    %shifted = arith.muli %acc, %c4 : index
    %next = arith.addi %shifted, %size : index
    scf.yield %next : index
  }
  return %r : index
}
