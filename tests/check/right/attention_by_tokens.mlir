func.func @kernel(%q: tensor<2x20x16xf32>, %k: tensor<2x8x16xf32>, %v: tensor<2x8x16xf32>) -> tensor<20x2x16xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2x20x16xf32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x20x16xf32>) -> tensor<2x20x16xf32>
  %mixed = tm_tensor.attention ins(%q, %k, %v : tensor<2x20x16xf32>, tensor<2x8x16xf32>, tensor<2x8x16xf32>) outs(%start : tensor<2x20x16xf32>) -> tensor<2x20x16xf32>
  %other = tensor.empty() : tensor<20x2x16xf32>
  %tokens = linalg.transpose ins(%mixed : tensor<2x20x16xf32>) outs(%other : tensor<20x2x16xf32>) permutation = [1, 0, 2]
  return %tokens : tensor<20x2x16xf32>
}
