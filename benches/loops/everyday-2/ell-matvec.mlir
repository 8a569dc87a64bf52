// Seven entries in each sparse row. Columns are below 1000.
func.func @kernel(%arg_v: memref<3000x7xf64> {llvm.noalias}, %arg_col: memref<3000x7xi32> {llvm.noalias}, %arg_x: memref<1000xf64> {llvm.noalias}, %arg_y: memref<3000xf64> {llvm.noalias}) {
  %c0 = arith.constant 0.000000000e+00 : f64
  affine.for %i = 0 to 3000 {
    %v2 = affine.for %k = 0 to 7 iter_args(%v1 = %c0) -> (f64) {
      %v3 = affine.load %arg_v[%i, %k] : memref<3000x7xf64>
      %v4 = affine.load %arg_col[%i, %k] : memref<3000x7xi32>
      %v5 = arith.index_cast %v4 : i32 to index
      %v6 = memref.load %arg_x[%v5] : memref<1000xf64>
      %v7 = arith.mulf %v3, %v6 fastmath<reassoc,nsz,contract> : f64
      %v8 = arith.addf %v1, %v7 fastmath<reassoc,nsz,contract> : f64
      affine.yield %v8 : f64
    }
    affine.store %v2, %arg_y[%i] : memref<3000xf64>
  }
  return
}
