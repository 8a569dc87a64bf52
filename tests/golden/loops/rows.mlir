func.func @row_sums(%x: memref<?x?xf32>, %sums: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %rows = memref.dim %x, %c0 : memref<?x?xf32>
  %columns = memref.dim %x, %c1 : memref<?x?xf32>
  affine.for %i = 0 to %rows {
    %sum = affine.for %j = 0 to %columns iter_args(%acc = %zero) -> f32 {
      %v = affine.load %x[%i, %j] : memref<?x?xf32>
      %next = arith.addf %acc, %v : f32
      affine.yield %next : f32
    }
    affine.store %sum, %sums[%i] : memref<?xf32>
  }
  return
}
