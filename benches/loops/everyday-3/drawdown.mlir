// maximum.accumulate(x) - x.
func.func @kernel(%arg_x: memref<30000xi32> {llvm.noalias}, %arg_o: memref<30000xi32> {llvm.noalias}) {
  %c0 = arith.constant 0 : i32
  %v2 = affine.for %i = 0 to 30000 iter_args(%v1 = %c0) -> (i32) {
    %v3 = affine.load %arg_x[%i] : memref<30000xi32>
    %v4 = arith.maxsi %v1, %v3 : i32
    %v5 = arith.subi %v4, %v3 : i32
    affine.store %v5, %arg_o[%i] : memref<30000xi32>
    affine.yield %v4 : i32
  }
  return
}
