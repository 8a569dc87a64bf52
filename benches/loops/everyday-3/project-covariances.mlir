// J P J' for many 2x3 Jacobians.
func.func @kernel(%arg_j: memref<1500x2x3xf64> {llvm.noalias}, %arg_p: memref<1500x3x3xf64> {llvm.noalias}, %arg_o: memref<1500x2x2xf64> {llvm.noalias}) {
  %c0 = arith.constant 0.000000000e+00 : f64
  %tmp = memref.alloca() : memref<2x3xf64>
  affine.for %n = 0 to 1500 {
    affine.for %a = 0 to 2 {
      affine.for %b = 0 to 3 {
        %v2 = affine.for %k = 0 to 3 iter_args(%v1 = %c0) -> (f64) {
          %v3 = affine.load %arg_j[%n, %a, %k] : memref<1500x2x3xf64>
          %v4 = affine.load %arg_p[%n, %k, %b] : memref<1500x3x3xf64>
          %v5 = arith.mulf %v3, %v4 fastmath<reassoc,nsz,contract> : f64
          %v6 = arith.addf %v1, %v5 fastmath<reassoc,nsz,contract> : f64
          affine.yield %v6 : f64
        }
        affine.store %v2, %tmp[%a, %b] : memref<2x3xf64>
      }
    }
    affine.for %a = 0 to 2 {
      affine.for %b = 0 to 2 {
        %v8 = affine.for %k = 0 to 3 iter_args(%v7 = %c0) -> (f64) {
          %v9 = affine.load %tmp[%a, %k] : memref<2x3xf64>
          %v10 = affine.load %arg_j[%n, %b, %k] : memref<1500x2x3xf64>
          %v11 = arith.mulf %v9, %v10 fastmath<reassoc,nsz,contract> : f64
          %v12 = arith.addf %v7, %v11 fastmath<reassoc,nsz,contract> : f64
          affine.yield %v12 : f64
        }
        affine.store %v8, %arg_o[%n, %a, %b] : memref<1500x2x2xf64>
      }
    }
  }
  return
}
