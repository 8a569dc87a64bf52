// The product wraps.
// CALL: 6364136223846793005
module {
  func.func @f(%arg0: index) -> index {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c100 = arith.constant 100 : index
    %0 = arith.maxsi %arg0, %c0 : index
    %1 = scf.for %arg1 = %c0 to %c100 step %c1 iter_args(%arg2 = %c0) -> (index) {
      %2 = arith.muli %0, %arg1 : index
      %3 = arith.cmpi slt, %2, %c0 : index
      %4 = arith.select %3, %c1, %c0 : index
      %5 = arith.addi %arg2, %4 : index
      scf.yield %5 : index
    }
    return %1 : index
  }
}
