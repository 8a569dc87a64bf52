func.func @made(%a: index) -> (tensor<2x2xindex>, tensor<3xindex>) {
  %c1 = arith.constant 1 : index
  %listed = tensor.from_elements %a, %c1, %c1, %a : tensor<2x2xindex>
  %counted = tensor.generate {
  ^bb0(%i: index):
    %v = arith.addi %i, %a : index
    tensor.yield %v : index
  } : tensor<3xindex>
  return %listed, %counted : tensor<2x2xindex>, tensor<3xindex>
}
