// Catmull-Rom upsampling by two, with mirrored ends.
func.func @kernel(%arg_x: memref<64x300xf32> {llvm.noalias}, %arg_o: memref<64x600xf32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 64 : index
  %c2 = arith.constant 1 : index
  %c3 = arith.constant 300 : index
  %c4 = arith.constant 2 : index
  %c5 = arith.constant 299 : index
  %c6 = arith.constant 598 : index
  %c7 = arith.constant 5.625000000e-01 : f32
  %c8 = arith.constant 6.250000000e-02 : f32
  scf.for %v1 = %c0 to %c1 step %c2 {
    scf.for %v2 = %c0 to %c3 step %c2 {
      %v3 = memref.load %arg_x[%v1, %v2] : memref<64x300xf32>
      %v4 = arith.muli %v2, %c4 : index
      memref.store %v3, %arg_o[%v1, %v4] : memref<64x600xf32>
      %v5 = arith.subi %v2, %c2 : index
      %v6 = arith.addi %v2, %c2 : index
      %v7 = arith.cmpi sgt, %v6, %c5 : index
      %v8 = arith.subi %c6, %v6 : index
      %v9 = arith.select %v7, %v8, %v6 : index
      %v10 = memref.load %arg_x[%v1, %v9] : memref<64x300xf32>
      %v11 = arith.addf %v3, %v10 fastmath<reassoc,nsz,contract> : f32
      %v12 = arith.mulf %c7, %v11 fastmath<reassoc,nsz,contract> : f32
      %v13 = arith.cmpi slt, %v5, %c0 : index
      %v14 = arith.subi %c0, %v5 : index
      %v15 = arith.select %v13, %v14, %v5 : index
      %v16 = memref.load %arg_x[%v1, %v15] : memref<64x300xf32>
      %v17 = arith.addi %v2, %c4 : index
      %v18 = arith.cmpi sgt, %v17, %c5 : index
      %v19 = arith.subi %c6, %v17 : index
      %v20 = arith.select %v18, %v19, %v17 : index
      %v21 = memref.load %arg_x[%v1, %v20] : memref<64x300xf32>
      %v22 = arith.addf %v16, %v21 fastmath<reassoc,nsz,contract> : f32
      %v23 = arith.mulf %c8, %v22 fastmath<reassoc,nsz,contract> : f32
      %v24 = arith.subf %v12, %v23 fastmath<reassoc,nsz,contract> : f32
      %v25 = arith.muli %v2, %c4 : index
      %v26 = arith.addi %v25, %c2 : index
      memref.store %v24, %arg_o[%v1, %v26] : memref<64x600xf32>
    }
  }
  return
}
