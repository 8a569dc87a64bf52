// flatnonzero(x > 0.8).
func.func @kernel(%arg_x: memref<20000xf32> {llvm.noalias}, %arg_at: memref<20000xi32> {llvm.noalias}, %arg_count: memref<1xi32> {llvm.noalias}) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 0 : index
  %c2 = arith.constant 20000 : index
  %c3 = arith.constant 1 : index
  %c4 = arith.constant 8.000000000e-01 : f32
  %c5 = arith.constant 1 : i32
  %v3 = scf.for %v1 = %c1 to %c2 step %c3 iter_args(%v2 = %c0) -> (i32) {
    %v4 = memref.load %arg_x[%v1] : memref<20000xf32>
    %v5 = arith.cmpf ogt, %v4, %c4 : f32
    %v6 = scf.if %v5 -> (i32) {
      %v7 = arith.index_cast %v1 : index to i32
      %v8 = arith.index_cast %v2 : i32 to index
      memref.store %v7, %arg_at[%v8] : memref<20000xi32>
      %v9 = arith.addi %v2, %c5 : i32
      scf.yield %v9 : i32
    } else {
      scf.yield %v2 : i32
    }
    scf.yield %v6 : i32
  }
  memref.store %v3, %arg_count[%c1] : memref<1xi32>
  return
}
