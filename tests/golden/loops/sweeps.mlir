func.func @sweeps(%a: memref<12xi32> {llvm.noalias}, %b: memref<12xi32> {llvm.noalias}) {
  affine.for %t = 0 to 6 {
    affine.for %i = 1 to 11 {
      %left = affine.load %a[%i - 1] : memref<12xi32>
      %right = affine.load %a[%i + 1] : memref<12xi32>
      %sum = arith.addi %left, %right : i32
      affine.store %sum, %b[%i] : memref<12xi32>
    }
    affine.for %back = 1 to 11 {
      %new = affine.load %b[%back] : memref<12xi32>
      affine.store %new, %a[%back] : memref<12xi32>
    }
  }
  return
}
