module {
  func.func @f(%arg0: tensor<40xf64>) -> tensor<40xf64> {
    %0 = linalg.map ins(%arg0 : tensor<40xf64>) outs(%arg0 : tensor<40xf64>) (%arg1: f64, %arg2: f64) {
      %1 = arith.extf %arg1 : f64 to f80
      %2 = arith.mulf %1, %1 : f80
      %3 = arith.truncf %2 : f80 to f64
      linalg.yield %3 : f64
    }
    return %0 : tensor<40xf64>
  }
}
