// A hash may wrap.
// CALL: 4xf32 123456789123
module {
  func.func @f(%arg0: tensor<4xf32>, %arg1: index) -> f32 {
    %c2654435761 = arith.constant 2654435761 : index
    %c3 = arith.constant 3 : index
    %0 = arith.muli %arg1, %c2654435761 : index
    %1 = arith.andi %0, %c3 : index
    %2 = tensor.extract %arg0[%1] : tensor<4xf32>
    return %2 : f32
  }
}
