// Hamilton products of arrays of structures.
func.func @kernel(%arg_a: memref<5000x4xf32> {llvm.noalias}, %arg_b: memref<5000x4xf32> {llvm.noalias}, %arg_o: memref<5000x4xf32> {llvm.noalias}) {
  affine.for %i = 0 to 5000 {
    %v1 = affine.load %arg_a[%i, 0] : memref<5000x4xf32>
    %v2 = affine.load %arg_a[%i, 1] : memref<5000x4xf32>
    %v3 = affine.load %arg_a[%i, 2] : memref<5000x4xf32>
    %v4 = affine.load %arg_a[%i, 3] : memref<5000x4xf32>
    %v5 = affine.load %arg_b[%i, 0] : memref<5000x4xf32>
    %v6 = affine.load %arg_b[%i, 1] : memref<5000x4xf32>
    %v7 = affine.load %arg_b[%i, 2] : memref<5000x4xf32>
    %v8 = affine.load %arg_b[%i, 3] : memref<5000x4xf32>
    %v9 = arith.mulf %v1, %v5 fastmath<reassoc,nsz,contract> : f32
    %v10 = arith.mulf %v2, %v6 fastmath<reassoc,nsz,contract> : f32
    %v11 = arith.subf %v9, %v10 fastmath<reassoc,nsz,contract> : f32
    %v12 = arith.mulf %v3, %v7 fastmath<reassoc,nsz,contract> : f32
    %v13 = arith.subf %v11, %v12 fastmath<reassoc,nsz,contract> : f32
    %v14 = arith.mulf %v4, %v8 fastmath<reassoc,nsz,contract> : f32
    %v15 = arith.subf %v13, %v14 fastmath<reassoc,nsz,contract> : f32
    affine.store %v15, %arg_o[%i, 0] : memref<5000x4xf32>
    %v16 = arith.mulf %v1, %v6 fastmath<reassoc,nsz,contract> : f32
    %v17 = arith.mulf %v2, %v5 fastmath<reassoc,nsz,contract> : f32
    %v18 = arith.addf %v16, %v17 fastmath<reassoc,nsz,contract> : f32
    %v19 = arith.mulf %v3, %v8 fastmath<reassoc,nsz,contract> : f32
    %v20 = arith.addf %v18, %v19 fastmath<reassoc,nsz,contract> : f32
    %v21 = arith.mulf %v4, %v7 fastmath<reassoc,nsz,contract> : f32
    %v22 = arith.subf %v20, %v21 fastmath<reassoc,nsz,contract> : f32
    affine.store %v22, %arg_o[%i, 1] : memref<5000x4xf32>
    %v23 = arith.mulf %v1, %v7 fastmath<reassoc,nsz,contract> : f32
    %v24 = arith.mulf %v2, %v8 fastmath<reassoc,nsz,contract> : f32
    %v25 = arith.subf %v23, %v24 fastmath<reassoc,nsz,contract> : f32
    %v26 = arith.mulf %v3, %v5 fastmath<reassoc,nsz,contract> : f32
    %v27 = arith.addf %v25, %v26 fastmath<reassoc,nsz,contract> : f32
    %v28 = arith.mulf %v4, %v6 fastmath<reassoc,nsz,contract> : f32
    %v29 = arith.addf %v27, %v28 fastmath<reassoc,nsz,contract> : f32
    affine.store %v29, %arg_o[%i, 2] : memref<5000x4xf32>
    %v30 = arith.mulf %v1, %v8 fastmath<reassoc,nsz,contract> : f32
    %v31 = arith.mulf %v2, %v7 fastmath<reassoc,nsz,contract> : f32
    %v32 = arith.addf %v30, %v31 fastmath<reassoc,nsz,contract> : f32
    %v33 = arith.mulf %v3, %v6 fastmath<reassoc,nsz,contract> : f32
    %v34 = arith.subf %v32, %v33 fastmath<reassoc,nsz,contract> : f32
    %v35 = arith.mulf %v4, %v5 fastmath<reassoc,nsz,contract> : f32
    %v36 = arith.addf %v34, %v35 fastmath<reassoc,nsz,contract> : f32
    affine.store %v36, %arg_o[%i, 3] : memref<5000x4xf32>
  }
  return
}
