// Carrying the cell through the middle loop replaces the innermost one.
module {
  func.func @f(%arg0: memref<?xi32> {llvm.noalias}, %arg1: memref<?xi32> {llvm.noalias}, %arg2: memref<?xi32> {llvm.noalias}, %arg3: memref<?xi32> {llvm.noalias}, %arg4: memref<?xi32> {llvm.noalias}) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %0 = memref.alloca() : memref<i32>
    scf.for %arg5 = %c1 to %c0 step %c1 {
      scf.for %arg6 = %c1 to %c0 step %c1 {
        %1 = arith.index_cast %arg6 : index to i32
        %2 = arith.index_cast %1 : i32 to index
        %3 = memref.load %arg2[%2] : memref<?xi32>
        memref.store %3, %0[] : memref<i32>
        scf.for %arg7 = %c1 to %c0 step %c1 {
          %4 = memref.load %0[] : memref<i32>
          memref.store %4, %0[] : memref<i32>
        }
      }
    }
    return
  }
}
