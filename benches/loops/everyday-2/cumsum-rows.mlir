// cumsum(x, axis=1), in order.
func.func @kernel(%arg_x: memref<100x300xf32> {llvm.noalias}, %arg_o: memref<100x300xf32> {llvm.noalias}) {
  %c0 = arith.constant 0.000000000e+00 : f32
  affine.for %i = 0 to 100 {
    %v2 = affine.for %j = 0 to 300 iter_args(%v1 = %c0) -> (f32) {
      %v3 = affine.load %arg_x[%i, %j] : memref<100x300xf32>
      %v4 = arith.addf %v1, %v3 : f32
      affine.store %v4, %arg_o[%i, %j] : memref<100x300xf32>
      affine.yield %v4 : f32
    }
  }
  return
}
