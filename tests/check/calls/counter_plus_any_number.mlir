// The sum wraps.
// CALL: 13xi32 9223372036854775805
module {
  func.func @f(%arg0: memref<13xi32>, %arg1: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c13 = arith.constant 13 : index
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg2 = %c0 to %c13 step %c1 {
      %0 = arith.addi %arg2, %arg1 : index
      %1 = arith.cmpi slt, %0, %c0 : index
      %2 = arith.extui %1 : i1 to i32
      memref.store %2, %arg0[%arg2] : memref<13xi32>
    }
    return
  }
}
