// The body never runs.
// CALL: 0xf32
module {
  func.func @f(%arg0: tensor<?xf32>) -> tensor<?xf32> {
    %c0 = arith.constant 0 : index
    %0 = tensor.dim %arg0, %c0 : tensor<?xf32>
    %1 = tensor.generate %0 {
    ^bb0(%arg1: index):
      %2 = tensor.extract %arg0[%c0] : tensor<?xf32>
      tensor.yield %2 : f32
    } : tensor<?xf32>
    return %1 : tensor<?xf32>
  }
}
