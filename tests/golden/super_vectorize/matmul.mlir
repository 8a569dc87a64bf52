func.func @matmul(%a: memref<5x3xi32> {llvm.noalias}, %b: memref<3x6xi32> {llvm.noalias},
                  %c: memref<5x6xi32>) {
  affine.for %i = 0 to 5 {
    affine.for %j = 0 to 6 {
      affine.for %k = 0 to 3 {
        %x = affine.load %a[%i, %k] : memref<5x3xi32>
        %y = affine.load %b[%k, %j] : memref<3x6xi32>
        %old = affine.load %c[%i, %j] : memref<5x6xi32>
        %product = arith.muli %x, %y : i32
        %new = arith.addi %old, %product : i32
        affine.store %new, %c[%i, %j] : memref<5x6xi32>
      }
    }
  }
  return
}
