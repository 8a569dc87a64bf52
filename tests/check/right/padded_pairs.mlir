func.func @f(%image: tensor<7x70x2xi8>) -> (tensor<10x72x2xi8>) {
  %seven = arith.constant 7 : i8
  %padded = tensor.pad %image low[1, 1, 0] high[2, 1, 0] { ^bb0(%i0: index, %i1: index, %i2: index): tensor.yield %seven : i8 } : tensor<7x70x2xi8> to tensor<10x72x2xi8>
  return %padded : tensor<10x72x2xi8>
}
