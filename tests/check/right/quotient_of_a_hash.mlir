// The product wraps, so the division does not undo it.
module {
  func.func @f(%arg0: i64, %arg1: tensor<8xi64>) -> tensor<8xi64> {
    %c6364136223846793005_i64 = arith.constant 6364136223846793005 : i64
    %c0 = arith.constant 0 : index
    %0 = tensor.extract %arg1[%c0] : tensor<8xi64>
    %1 = arith.muli %0, %c6364136223846793005_i64 : i64
    %2 = arith.divsi %1, %c6364136223846793005_i64 : i64
    %3 = linalg.fill ins(%2 : i64) outs(%arg1 : tensor<8xi64>) -> tensor<8xi64>
    return %3 : tensor<8xi64>
  }
}
