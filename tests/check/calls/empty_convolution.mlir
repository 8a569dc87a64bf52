// No window is ever read.
// CALL: 0xf32 3xf32
module {
  func.func @f(%arg0: tensor<?xf32>, %arg1: tensor<3xf32>) -> tensor<?xf32> {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %cst = arith.constant 0.0 : f32
    %0 = tensor.dim %arg0, %c0 : tensor<?xf32>
    %1 = arith.subi %0, %c2 : index
    %2 = arith.maxsi %1, %c0 : index
    %3 = tensor.splat %cst[%2] : tensor<?xf32>
    %4 = linalg.conv_1d ins(%arg0, %arg1 : tensor<?xf32>, tensor<3xf32>) outs(%3 : tensor<?xf32>) -> tensor<?xf32>
    return %4 : tensor<?xf32>
  }
}
