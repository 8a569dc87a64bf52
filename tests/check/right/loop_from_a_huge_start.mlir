// An unsigned shift puts the start near the end of 64 bits.
module {
  func.func @f(%arg0: memref<?xf32>) -> i64 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c-20 = arith.constant -20 : index
    %c9223372036854775807 = arith.constant 9223372036854775807 : index
    %c0_i64 = arith.constant 0 : i64
    %c3_i64 = arith.constant 3 : i64
    %0 = memref.dim %arg0, %c0 : memref<?xf32>
    %1 = arith.subi %c-20, %0 : index
    %2 = arith.shrui %1, %c1 : index
    %3 = scf.for %arg1 = %2 to %c9223372036854775807 step %c4 iter_args(%arg2 = %c0_i64) -> (i64) {
      %4 = arith.index_cast %arg1 : index to i64
      %5 = arith.muli %arg2, %c3_i64 : i64
      %6 = arith.xori %5, %4 : i64
      scf.yield %6 : i64
    }
    return %3 : i64
  }
}
