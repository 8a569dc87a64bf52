// Means of consecutive rows of 1 to 32 elements.
func.func @kernel(%arg_len: memref<1500xi32> {llvm.noalias}, %arg_x: memref<48000xf32> {llvm.noalias}, %arg_o: memref<1500xf32> {llvm.noalias}) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 0 : index
  %c2 = arith.constant 1500 : index
  %c3 = arith.constant 1 : index
  %c4 = arith.constant 31 : i32
  %c5 = arith.constant 1 : i32
  %c6 = arith.constant 0.000000000e+00 : f32
  %v3 = scf.for %v1 = %c1 to %c2 step %c3 iter_args(%v2 = %c0) -> (i32) {
    %v4 = memref.load %arg_len[%v1] : memref<1500xi32>
    %v5 = arith.andi %v4, %c4 : i32
    %v6 = arith.addi %v5, %c5 : i32
    %v7 = arith.addi %v2, %v6 : i32
    %v9 = arith.index_cast %v2 : i32 to index
    %v10 = arith.index_cast %v7 : i32 to index
    %v12 = scf.for %v8 = %v9 to %v10 step %c3 iter_args(%v11 = %c6) -> (f32) {
      %v13 = memref.load %arg_x[%v8] : memref<48000xf32>
      %v14 = arith.addf %v11, %v13 fastmath<reassoc,nsz,contract> : f32
      scf.yield %v14 : f32
    }
    %v15 = arith.sitofp %v6 : i32 to f32
    %v16 = arith.divf %v12, %v15 fastmath<reassoc,nsz,contract> : f32
    memref.store %v16, %arg_o[%v1] : memref<1500xf32>
    scf.yield %v7 : i32
  }
  return
}
