// The product wraps within the loop.
module {
  func.func @f(%arg0: memref<13xi32>, %arg1: index) {
    %c9223344366816 = arith.constant 9223344366816 : index
    %0 = arith.maxsi %arg1, %c9223344366816 : index
    %c1 = arith.constant 1 : index
    %c13 = arith.constant 13 : index
    %c0_i64 = arith.constant 0 : i64
    %1 = arith.addi %0, %c13 : index
    %c1000003_i64 = arith.constant 1000003 : i64
    scf.for %arg2 = %0 to %1 step %c1 {
      %2 = arith.index_cast %arg2 : index to i64
      %3 = arith.muli %2, %c1000003_i64 : i64
      %4 = arith.cmpi slt, %3, %c0_i64 : i64
      %5 = arith.extui %4 : i1 to i32
      %6 = arith.subi %arg2, %0 : index
      memref.store %5, %arg0[%6] : memref<13xi32>
    }
    return
  }
}
