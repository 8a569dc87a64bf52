// The shift is poison in the lanes after the exit.
module {
  func.func @f() -> index {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c1_i32 = arith.constant 1 : i32
    %cst = arith.constant dense<[1, 2, 3, 0, 99, 99, 99, 99, 99, 99]> : tensor<10xi32>
    %0 = scf.while (%arg0 = %c0) : (index) -> index {
      %1 = tensor.extract %cst[%arg0] : tensor<10xi32>
      %2 = arith.shli %c1_i32, %1 : i32
      %3 = arith.cmpi ne, %2, %c1_i32 : i32
      scf.condition(%3) %arg0 : index
    } do {
    ^bb0(%arg0: index):
      %1 = arith.addi %arg0, %c1 : index
      scf.yield %1 : index
    }
    return %0 : index
  }
}
