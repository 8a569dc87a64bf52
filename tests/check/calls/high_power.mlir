// A high power of a counter wraps.
// CALL: 100
module {
  func.func @f(%arg0: index) -> index {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %0 = scf.for %arg1 = %c0 to %arg0 step %c1 iter_args(%arg2 = %c0) -> (index) {
      %1 = arith.muli %arg1, %arg1 : index
      %2 = arith.muli %1, %1 : index
      %3 = arith.muli %2, %2 : index
      %4 = arith.muli %3, %3 : index
      %5 = arith.cmpi slt, %4, %c0 : index
      %6 = arith.select %5, %c1, %c0 : index
      %7 = arith.addi %arg2, %6 : index
      scf.yield %7 : index
    }
    return %0 : index
  }
}
