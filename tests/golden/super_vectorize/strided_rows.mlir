func.func @square_even_columns(%x: memref<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %x, %c0 : memref<?x?xi32>
  %columns = memref.dim %x, %c1 : memref<?x?xi32>
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to %columns step 2 {
      %v = affine.load %x[%i, %j] : memref<?x?xi32>
      %square = arith.muli %v, %v : i32
      affine.store %square, %x[%i, %j] : memref<?x?xi32>
    }
  }
  return
}
