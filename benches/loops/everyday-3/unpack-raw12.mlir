// MIPI RAW12: two pixels in three bytes.
func.func @kernel(%arg_x: memref<120000xi8> {llvm.noalias}, %arg_o: memref<80000xi16> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 40000 : index
  %c2 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 2 : index
  %c5 = arith.constant 4 : i32
  %c6 = arith.constant 15 : i32
  scf.for %v1 = %c0 to %c1 step %c2 {
    %v2 = arith.muli %v1, %c3 : index
    %v3 = memref.load %arg_x[%v2] : memref<120000xi8>
    %v4 = arith.extui %v3 : i8 to i32
    %v5 = arith.muli %v1, %c3 : index
    %v6 = arith.addi %v5, %c2 : index
    %v7 = memref.load %arg_x[%v6] : memref<120000xi8>
    %v8 = arith.extui %v7 : i8 to i32
    %v9 = arith.muli %v1, %c3 : index
    %v10 = arith.addi %v9, %c4 : index
    %v11 = memref.load %arg_x[%v10] : memref<120000xi8>
    %v12 = arith.extui %v11 : i8 to i32
    %v13 = arith.shli %v4, %c5 : i32
    %v14 = arith.andi %v12, %c6 : i32
    %v15 = arith.ori %v13, %v14 : i32
    %v16 = arith.trunci %v15 : i32 to i16
    %v17 = arith.muli %v1, %c4 : index
    memref.store %v16, %arg_o[%v17] : memref<80000xi16>
    %v18 = arith.shli %v8, %c5 : i32
    %v19 = arith.shrsi %v12, %c5 : i32
    %v20 = arith.ori %v18, %v19 : i32
    %v21 = arith.trunci %v20 : i32 to i16
    %v22 = arith.muli %v1, %c4 : index
    %v23 = arith.addi %v22, %c2 : index
    memref.store %v21, %arg_o[%v23] : memref<80000xi16>
  }
  return
}
