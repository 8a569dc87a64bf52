// 3x3 with stride 2 on 24 channels.
func.func @kernel(%arg_x: tensor<1x56x56x24xi8>, %arg_o: tensor<1x28x28x24xi8>) -> tensor<1x28x28x24xi8> {
  %c0 = arith.constant -128 : i8
  %v5 = tensor.pad %arg_x low[0, 1, 1, 0] high[0, 0, 0, 0] {
  ^bb0(%v1: index, %v2: index, %v3: index, %v4: index):
    tensor.yield %c0 : i8
  } : tensor<1x56x56x24xi8> to tensor<1x57x57x24xi8>
  %v6 = tensor.empty() : tensor<3x3xi8>
  %v7 = linalg.fill ins(%c0 : i8) outs(%arg_o : tensor<1x28x28x24xi8>) -> tensor<1x28x28x24xi8>
  %v8 = linalg.pooling_nhwc_max {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%v5, %v6 : tensor<1x57x57x24xi8>, tensor<3x3xi8>) outs(%v7 : tensor<1x28x28x24xi8>) -> tensor<1x28x28x24xi8>
  return %v8 : tensor<1x28x28x24xi8>
}
