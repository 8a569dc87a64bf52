func.func @kernel(%x: memref<5x9xf64> {llvm.noalias}, %sums: memref<5xf64>) {
  affine.for %i = 0 to 5 {
    affine.for %j = 0 to 9 {
      %term = affine.load %x[%i, %j] : memref<5x9xf64>
      %old = affine.load %sums[%i] : memref<5xf64>
      %new = arith.addf %old, %term : f64
      affine.store %new, %sums[%i] : memref<5xf64>
    }
  }
  return
}
