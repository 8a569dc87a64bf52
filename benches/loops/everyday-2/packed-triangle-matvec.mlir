// BLAS tpmv with `int` subscripts.
func.func @kernel(%arg_a: memref<45150xf32> {llvm.noalias}, %arg_x: memref<300xf32> {llvm.noalias}, %arg_y: memref<300xf32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 300 : index
  %c2 = arith.constant 1 : index
  %c3 = arith.constant 1 : i32
  %c4 = arith.constant 0.000000000e+00 : f32
  %c5 = arith.constant 2 : i32
  scf.for %v1 = %c0 to %c1 step %c2 {
    %v2 = arith.index_cast %v1 : index to i32
    %v3 = arith.addi %v2, %c3 : i32
    %v5 = arith.index_cast %v3 : i32 to index
    %v7 = scf.for %v4 = %c0 to %v5 step %c2 iter_args(%v6 = %c4) -> (f32) {
      %v8 = arith.addi %v2, %c3 : i32
      %v9 = arith.muli %v2, %v8 : i32
      %v10 = arith.divsi %v9, %c5 : i32
      %v11 = arith.index_cast %v4 : index to i32
      %v12 = arith.addi %v10, %v11 : i32
      %v13 = arith.index_cast %v12 : i32 to index
      %v14 = memref.load %arg_a[%v13] : memref<45150xf32>
      %v15 = memref.load %arg_x[%v4] : memref<300xf32>
      %v16 = arith.mulf %v14, %v15 fastmath<reassoc,nsz,contract> : f32
      %v17 = arith.addf %v6, %v16 fastmath<reassoc,nsz,contract> : f32
      scf.yield %v17 : f32
    }
    memref.store %v7, %arg_y[%v1] : memref<300xf32>
  }
  return
}
