// The conversion that does not fit is not chosen.
// CALL: 4xf32 1e30
module {
  func.func @f(%arg0: tensor<4xf32>, %arg1: f32) -> f32 {
    %cst = arith.constant 4.0 : f32
    %c0_i32 = arith.constant 0 : i32
    %0 = math.absf %arg1 : f32
    %1 = arith.cmpf olt, %0, %cst : f32
    %2 = arith.fptosi %0 : f32 to i32
    %3 = arith.select %1, %2, %c0_i32 : i32
    %4 = arith.index_cast %3 : i32 to index
    %5 = tensor.extract %arg0[%4] : tensor<4xf32>
    return %5 : f32
  }
}
