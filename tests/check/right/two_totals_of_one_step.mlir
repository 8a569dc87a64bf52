// Both carried values come from one minimum.
module {
  func.func @f(%arg0: memref<9x7xi32> {llvm.noalias}, %arg1: memref<9x7xi32> {llvm.noalias}, %arg2: memref<7xi32> {llvm.noalias}) -> i32 {
    %0 = memref.alloca() : memref<i32>
    affine.for %arg3 = 2 to 7 {
      affine.for %arg4 = 2 to 5 {
        %2 = affine.load %arg0[%arg3, %arg4 - 1] : memref<9x7xi32>
        %3 = affine.load %arg2[%arg4 - 1] : memref<7xi32>
        %4 = arith.minsi %2, %3 : i32
        affine.store %4, %arg0[%arg3, %arg4] : memref<9x7xi32>
        affine.store %4, %arg2[%arg4] : memref<7xi32>
      }
    }
    %1 = affine.load %0[] : memref<i32>
    return %1 : i32
  }
}
