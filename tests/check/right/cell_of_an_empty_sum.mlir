#map = affine_map<()[s0] -> (s0 - 1)>
module {
  func.func @kernel(%arg0: memref<?x?xi32> {llvm.noalias}, %arg1: memref<?x?xi32> {llvm.noalias}, %arg2: memref<?x?xi32> {llvm.noalias}, %arg3: memref<?xi32> {llvm.noalias}, %arg4: memref<?xi32> {llvm.noalias}) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %0 = memref.dim %arg3, %c0 : memref<?xi32>
    %1 = affine.apply #map()[%0]
    scf.for %arg5 = %c1 to %1 step %c1 {
      scf.for %arg6 = %arg5 to %1 step %c1 {
        scf.for %arg7 = %arg6 to %1 step %c1 {
          %4 = memref.load %arg1[%arg5, %arg6] : memref<?x?xi32>
          memref.store %4, %arg4[%arg7] : memref<?xi32>
        }
        %2 = arith.addi %arg6, %c1 : index
        scf.for %arg7 = %2 to %1 step %c1 {
          %4 = memref.load %arg1[%arg7, %arg6] : memref<?x?xi32>
          %5 = memref.load %arg4[%arg5] : memref<?xi32>
          %6 = arith.subi %5, %4 : i32
          memref.store %6, %arg4[%arg5] : memref<?xi32>
        }
        %3 = memref.load %arg4[%arg5] : memref<?xi32>
        memref.store %3, %arg4[%arg5] : memref<?xi32>
      }
    }
    return
  }
}

