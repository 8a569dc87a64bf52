// Averages a matrix with its transpose.
func.func @kernel(%arg_a: memref<220x220xf32> {llvm.noalias}) {
  %c0 = arith.constant 5.000000000e-01 : f32
  affine.for %i = 0 to 220 {
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      %v1 = affine.load %arg_a[%i, %j] : memref<220x220xf32>
      %v2 = affine.load %arg_a[%j, %i] : memref<220x220xf32>
      %v3 = arith.addf %v1, %v2 : f32
      %v4 = arith.mulf %v3, %c0 : f32
      affine.store %v4, %arg_a[%j, %i] : memref<220x220xf32>
      affine.store %v4, %arg_a[%i, %j] : memref<220x220xf32>
    }
  }
  return
}
