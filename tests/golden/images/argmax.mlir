func.func @argmax(%x: memref<?xf32>, %start: f32) -> (f32, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%most = %start, %at = %c0) -> (f32, index) {
    %value = memref.load %x[%i] : memref<?xf32>
    %wins = arith.cmpf ogt, %value, %most : f32
    %next = arith.select %wins, %value, %most : f32
    %where = arith.select %wins, %i, %at : index
    scf.yield %next, %where : f32, index
  }
  return %r#0, %r#1 : f32, index
}
