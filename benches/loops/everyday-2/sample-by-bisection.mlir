// searchsorted(cumsum(w), u * sum(w)).
func.func @kernel(%arg_w: memref<500xi32> {llvm.noalias}, %arg_u: memref<2000xf32> {llvm.noalias}, %arg_cdf: memref<500xi32> {llvm.noalias}, %arg_o: memref<2000xi32> {llvm.noalias}) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 0 : index
  %c2 = arith.constant 500 : index
  %c3 = arith.constant 1 : index
  %c4 = arith.constant 2000 : index
  %c5 = arith.constant 500 : i32
  %c6 = arith.constant 1 : i32
  %v3 = scf.for %v1 = %c1 to %c2 step %c3 iter_args(%v2 = %c0) -> (i32) {
    %v4 = memref.load %arg_w[%v1] : memref<500xi32>
    %v5 = arith.addi %v2, %v4 : i32
    memref.store %v5, %arg_cdf[%v1] : memref<500xi32>
    scf.yield %v5 : i32
  }
  scf.for %v6 = %c1 to %c4 step %c3 {
    %v7 = memref.load %arg_u[%v6] : memref<2000xf32>
    %v8 = arith.sitofp %v3 : i32 to f32
    %v9 = arith.mulf %v7, %v8 : f32
    %v10 = arith.fptosi %v9 : f32 to i32
    %v15, %v16 = scf.while (%v11 = %c0, %v12 = %c5) : (i32, i32) -> (i32, i32) {
      %v17 = arith.cmpi slt, %v11, %v12 : i32
      scf.condition(%v17) %v11, %v12 : i32, i32
    } do {
    ^bb0(%v13: i32, %v14: i32):
      %v18 = arith.addi %v13, %v14 : i32
      %v19 = arith.shrsi %v18, %c6 : i32
      %v20 = arith.index_cast %v19 : i32 to index
      %v21 = memref.load %arg_cdf[%v20] : memref<500xi32>
      %v22 = arith.cmpi sle, %v21, %v10 : i32
      %v23 = arith.addi %v19, %c6 : i32
      %v24 = arith.select %v22, %v23, %v13 : i32
      %v25 = arith.select %v22, %v14, %v19 : i32
      scf.yield %v24, %v25 : i32, i32
    }
    memref.store %v15, %arg_o[%v6] : memref<2000xi32>
  }
  return
}
