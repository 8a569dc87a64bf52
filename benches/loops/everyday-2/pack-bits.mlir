// packbits(x > 0.5), low bit first.
func.func @kernel(%arg_x: memref<80000xf32> {llvm.noalias}, %arg_o: memref<10000xi8> {llvm.noalias}) {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 5.000000000e-01 : f32
  affine.for %i = 0 to 10000 {
    %v2 = affine.for %k = 0 to 8 iter_args(%v1 = %c0) -> (i8) {
      %v3 = affine.load %arg_x[8 * %i + %k] : memref<80000xf32>
      %v4 = arith.cmpf ogt, %v3, %c1 : f32
      %v5 = arith.extui %v4 : i1 to i8
      %v6 = arith.index_cast %k : index to i8
      %v7 = arith.shli %v5, %v6 : i8
      %v8 = arith.ori %v1, %v7 : i8
      affine.yield %v8 : i8
    }
    affine.store %v2, %arg_o[%i] : memref<10000xi8>
  }
  return
}
