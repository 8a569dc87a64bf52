// Each row of the tail gets one lane of a mask that is twice as long as a register.
module {
  func.func @f(%arg0: memref<?x?xf64> {llvm.noalias}, %arg1: memref<?x?xf64> {llvm.noalias}, %arg2: memref<?x?xf64> {llvm.noalias}, %arg3: memref<?xf64> {llvm.noalias}, %arg4: memref<?xf64> {llvm.noalias}) {
    %c0 = arith.constant 0 : index
    %0 = memref.dim %arg3, %c0 : memref<?xf64>
    affine.for %arg5 = 1 to %0 {
      %1 = affine.load %arg0[%arg5, %arg5] : memref<?x?xf64>
      affine.store %1, %arg2[%arg5 + 1, symbol(%0) - %arg5] : memref<?x?xf64>
    }
    return
  }
}
