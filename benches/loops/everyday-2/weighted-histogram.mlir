// Fifty even bins; outliers go to the end ones.
func.func @kernel(%arg_x: memref<40000xf32> {llvm.noalias}, %arg_w: memref<40000xf32> {llvm.noalias}, %arg_h: memref<50xf32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 50 : index
  %c2 = arith.constant 1 : index
  %c3 = arith.constant 0.000000000e+00 : f32
  %c4 = arith.constant 40000 : index
  %c5 = arith.constant 1.000000000e-01 : f32
  %c6 = arith.constant 6.250000000e+01 : f32
  %c7 = arith.constant 0 : i32
  %c8 = arith.constant 49 : i32
  scf.for %v1 = %c0 to %c1 step %c2 {
    memref.store %c3, %arg_h[%v1] : memref<50xf32>
  }
  scf.for %v2 = %c0 to %c4 step %c2 {
    %v3 = memref.load %arg_x[%v2] : memref<40000xf32>
    %v4 = arith.subf %v3, %c5 fastmath<reassoc,nsz,contract> : f32
    %v5 = arith.mulf %v4, %c6 fastmath<reassoc,nsz,contract> : f32
    %v6 = arith.fptosi %v5 : f32 to i32
    %v7 = arith.maxsi %v6, %c7 : i32
    %v8 = arith.minsi %v7, %c8 : i32
    %v9 = arith.index_cast %v8 : i32 to index
    %v10 = memref.load %arg_h[%v9] : memref<50xf32>
    %v11 = memref.load %arg_w[%v2] : memref<40000xf32>
    %v12 = arith.addf %v10, %v11 fastmath<reassoc,nsz,contract> : f32
    memref.store %v12, %arg_h[%v9] : memref<50xf32>
  }
  return
}
