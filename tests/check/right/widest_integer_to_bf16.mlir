// Rounding to `f64` first would lose the bit that breaks the tie.
module {
  func.func @f(%arg0: i8) -> i16 {
    %c1272602360385370922596299702272_i128 = arith.constant 1272602360385370922596299702272 : i128
    %c1_i8 = arith.constant 1 : i8
    %0 = arith.ori %arg0, %c1_i8 : i8
    %1 = arith.extui %0 : i8 to i128
    %2 = arith.addi %c1272602360385370922596299702272_i128, %1 : i128
    %3 = arith.sitofp %2 : i128 to bf16
    %4 = arith.bitcast %3 : bf16 to i16
    return %4 : i16
  }
}
