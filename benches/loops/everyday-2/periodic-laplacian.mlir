// Five points on a torus.
func.func @kernel(%arg_u: memref<150x150xf64> {llvm.noalias}, %arg_o: memref<150x150xf64> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 150 : index
  %c2 = arith.constant 1 : index
  %c3 = arith.constant 149 : index
  %c4 = arith.constant 4.000000000e+00 : f64
  scf.for %v1 = %c0 to %c1 step %c2 {
    scf.for %v2 = %c0 to %c1 step %c2 {
      %v3 = arith.addi %v1, %c3 : index
      %v4 = arith.remsi %v3, %c1 : index
      %v5 = memref.load %arg_u[%v4, %v2] : memref<150x150xf64>
      %v6 = arith.addi %v1, %c2 : index
      %v7 = arith.remsi %v6, %c1 : index
      %v8 = memref.load %arg_u[%v7, %v2] : memref<150x150xf64>
      %v9 = arith.addf %v5, %v8 : f64
      %v10 = arith.addi %v2, %c3 : index
      %v11 = arith.remsi %v10, %c1 : index
      %v12 = memref.load %arg_u[%v1, %v11] : memref<150x150xf64>
      %v13 = arith.addf %v9, %v12 : f64
      %v14 = arith.addi %v2, %c2 : index
      %v15 = arith.remsi %v14, %c1 : index
      %v16 = memref.load %arg_u[%v1, %v15] : memref<150x150xf64>
      %v17 = arith.addf %v13, %v16 : f64
      %v18 = memref.load %arg_u[%v1, %v2] : memref<150x150xf64>
      %v19 = arith.mulf %c4, %v18 : f64
      %v20 = arith.subf %v17, %v19 : f64
      memref.store %v20, %arg_o[%v1, %v2] : memref<150x150xf64>
    }
  }
  return
}
