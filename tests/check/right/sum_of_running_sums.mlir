// The term of one scan is the running value of the other.
module {
  func.func @f(%arg0: memref<?xi32>) -> (memref<?xi32>, i32, i32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c0_i32 = arith.constant 0 : i32
    %0 = memref.dim %arg0, %c0 : memref<?xi32>
    %1 = memref.alloc(%0) : memref<?xi32>
    %2:2 = scf.for %arg1 = %c0 to %0 step %c1 iter_args(%arg2 = %c0_i32, %arg3 = %c0_i32) -> (i32, i32) {
      %3 = memref.load %arg0[%arg1] : memref<?xi32>
      memref.store %arg3, %1[%arg1] : memref<?xi32>
      %4 = arith.addi %arg2, %3 : i32
      %5 = arith.addi %arg3, %arg2 : i32
      scf.yield %4, %5 : i32, i32
    }
    return %1, %2#0, %2#1 : memref<?xi32>, i32, i32
  }
}
