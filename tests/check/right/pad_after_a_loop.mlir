// The pad has no destination of its own, yet the loop has to carry one for it.
func.func @f(%a: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %border = arith.constant 7.0 : f32
  %negated = linalg.negf ins(%a : tensor<?x?xf32>) outs(%a : tensor<?x?xf32>) -> tensor<?x?xf32>
  %padded = tensor.pad %negated low[0, 1] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %border : f32
  } : tensor<?x?xf32> to tensor<?x?xf32>
  return %padded : tensor<?x?xf32>
}
