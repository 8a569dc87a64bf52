// A saturating Q8 gain, then a saturating add.
func.func @kernel(%arg_a: memref<48000xi16> {llvm.noalias}, %arg_b: memref<48000xi16> {llvm.noalias}, %arg_o: memref<48000xi16> {llvm.noalias}) {
  %c0 = arith.constant 9000 : i32
  %c1 = arith.constant 128 : i32
  %c2 = arith.constant 8 : i32
  %c3 = arith.constant -32768 : i32
  %c4 = arith.constant 32767 : i32
  affine.for %i = 0 to 48000 {
    %v1 = affine.load %arg_a[%i] : memref<48000xi16>
    %v2 = arith.extsi %v1 : i16 to i32
    %v3 = arith.muli %v2, %c0 : i32
    %v4 = arith.addi %v3, %c1 : i32
    %v5 = arith.shrsi %v4, %c2 : i32
    %v6 = arith.maxsi %v5, %c3 : i32
    %v7 = arith.minsi %v6, %c4 : i32
    %v8 = affine.load %arg_b[%i] : memref<48000xi16>
    %v9 = arith.extsi %v8 : i16 to i32
    %v10 = arith.addi %v7, %v9 : i32
    %v11 = arith.maxsi %v10, %c3 : i32
    %v12 = arith.minsi %v11, %c4 : i32
    %v13 = arith.trunci %v12 : i32 to i16
    affine.store %v13, %arg_o[%i] : memref<48000xi16>
  }
  return
}
