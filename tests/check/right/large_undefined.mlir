// Odd columns are never written, and a negative number has no unsigned form.
func.func @kernel(%x: tensor<1500x1500xf32>) -> tensor<1500x3000xf32> {
  %whole = arith.fptoui %x : tensor<1500x1500xf32> to tensor<1500x1500xi8>
  %back = arith.uitofp %whole : tensor<1500x1500xi8> to tensor<1500x1500xf32>
  %empty = tensor.empty() : tensor<1500x3000xf32>
  %r = tensor.insert_slice %back into %empty[0, 0] [1500, 1500] [1, 2] : tensor<1500x1500xf32> into tensor<1500x3000xf32>
  return %r : tensor<1500x3000xf32>
}
