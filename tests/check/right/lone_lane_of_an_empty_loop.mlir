// The middle loop runs once or not at all, and the short rows of the input are read as one block.
func.func @f(%a: tensor<2x?x8xi32>) -> tensor<2x?x8xi32> {
  %c1 = arith.constant 1 : index
  %size = tensor.dim %a, %c1 : tensor<2x?x8xi32>
  %rows = affine.min affine_map<()[n] -> (1, n)>()[%size]
  %first = tensor.extract_slice %a[0, 0, 0] [2, %rows, 8] [1, 1, 1] : tensor<2x?x8xi32> to tensor<2x?x8xi32>
  %empty = tensor.empty(%rows) : tensor<2x?x8xi32>
  %copy = linalg.copy ins(%first : tensor<2x?x8xi32>) outs(%empty : tensor<2x?x8xi32>) -> tensor<2x?x8xi32>
  return %copy : tensor<2x?x8xi32>
}
