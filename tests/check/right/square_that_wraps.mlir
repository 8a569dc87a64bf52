// The square of a large index is negative.
module {
  func.func @f(%arg0: index) -> (index, i1) {
    %c0 = arith.constant 0 : index
    %c3037000500 = arith.constant 3037000500 : index
    %c7 = arith.constant 7 : index
    %0 = arith.maxsi %arg0, %c3037000500 : index
    %1 = arith.muli %0, %0 : index
    %2 = arith.cmpi sge, %1, %c0 : index
    %3 = arith.maxsi %1, %c0 : index
    return %3, %2 : index, i1
  }
}
