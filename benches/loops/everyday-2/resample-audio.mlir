// 44.1 to 48 kHz by linear interpolation, with a 16.16 phase.
func.func @kernel(%arg_x: memref<14702xf32> {llvm.noalias}, %arg_o: memref<16000xf32> {llvm.noalias}) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 16000 : i32
  %c2 = arith.constant 1 : i32
  %c3 = arith.constant 60211 : i32
  %c4 = arith.constant 16 : i32
  %c5 = arith.constant 65535 : i32
  %c6 = arith.constant 1.525878906e-05 : f32
  scf.for %v1 = %c0 to %c1 step %c2 : i32 {
    %v2 = arith.muli %v1, %c3 : i32
    %v3 = arith.shrsi %v2, %c4 : i32
    %v4 = arith.index_cast %v3 : i32 to index
    %v5 = memref.load %arg_x[%v4] : memref<14702xf32>
    %v6 = arith.andi %v2, %c5 : i32
    %v7 = arith.sitofp %v6 : i32 to f32
    %v8 = arith.mulf %v7, %c6 fastmath<reassoc,nsz,contract> : f32
    %v9 = arith.addi %v3, %c2 : i32
    %v10 = arith.index_cast %v9 : i32 to index
    %v11 = memref.load %arg_x[%v10] : memref<14702xf32>
    %v12 = arith.subf %v11, %v5 fastmath<reassoc,nsz,contract> : f32
    %v13 = arith.mulf %v8, %v12 fastmath<reassoc,nsz,contract> : f32
    %v14 = arith.addf %v5, %v13 fastmath<reassoc,nsz,contract> : f32
    %v15 = arith.index_cast %v1 : i32 to index
    memref.store %v14, %arg_o[%v15] : memref<16000xf32>
  }
  return
}
