// Saturated |dx| + |dy| on a flat image, with clamped `int` subscripts.
func.func @kernel(%arg_x: memref<50000xi8> {llvm.noalias}, %arg_o: memref<50000xi8> {llvm.noalias}) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 200 : i32
  %c2 = arith.constant 1 : i32
  %c3 = arith.constant 250 : i32
  %c4 = arith.constant 249 : i32
  %c5 = arith.constant 199 : i32
  %c6 = arith.constant 255 : i32
  scf.for %v1 = %c0 to %c1 step %c2 : i32 {
    scf.for %v2 = %c0 to %c3 step %c2 : i32 {
      %v3 = arith.addi %v2, %c2 : i32
      %v4 = arith.minsi %v3, %c4 : i32
      %v5 = arith.muli %v1, %c3 : i32
      %v6 = arith.addi %v5, %v4 : i32
      %v7 = arith.index_cast %v6 : i32 to index
      %v8 = memref.load %arg_x[%v7] : memref<50000xi8>
      %v9 = arith.extui %v8 : i8 to i32
      %v10 = arith.subi %v2, %c2 : i32
      %v11 = arith.maxsi %v10, %c0 : i32
      %v12 = arith.muli %v1, %c3 : i32
      %v13 = arith.addi %v12, %v11 : i32
      %v14 = arith.index_cast %v13 : i32 to index
      %v15 = memref.load %arg_x[%v14] : memref<50000xi8>
      %v16 = arith.extui %v15 : i8 to i32
      %v17 = arith.subi %v9, %v16 : i32
      %v18 = math.absi %v17 : i32
      %v19 = arith.addi %v1, %c2 : i32
      %v20 = arith.minsi %v19, %c5 : i32
      %v21 = arith.muli %v20, %c3 : i32
      %v22 = arith.addi %v21, %v2 : i32
      %v23 = arith.index_cast %v22 : i32 to index
      %v24 = memref.load %arg_x[%v23] : memref<50000xi8>
      %v25 = arith.extui %v24 : i8 to i32
      %v26 = arith.subi %v1, %c2 : i32
      %v27 = arith.maxsi %v26, %c0 : i32
      %v28 = arith.muli %v27, %c3 : i32
      %v29 = arith.addi %v28, %v2 : i32
      %v30 = arith.index_cast %v29 : i32 to index
      %v31 = memref.load %arg_x[%v30] : memref<50000xi8>
      %v32 = arith.extui %v31 : i8 to i32
      %v33 = arith.subi %v25, %v32 : i32
      %v34 = math.absi %v33 : i32
      %v35 = arith.addi %v18, %v34 : i32
      %v36 = arith.minsi %v35, %c6 : i32
      %v37 = arith.trunci %v36 : i32 to i8
      %v38 = arith.muli %v1, %c3 : i32
      %v39 = arith.addi %v38, %v2 : i32
      %v40 = arith.index_cast %v39 : i32 to index
      memref.store %v37, %arg_o[%v40] : memref<50000xi8>
    }
  }
  return
}
