// The fill lies two loops away from the tiles that start from it.
func.func @f(%a: tensor<8x4xi32>, %b: tensor<4x4xi32>) -> tensor<8x4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %start = arith.constant 5 : i32
  %empty = tensor.empty() : tensor<8x4xi32>
  %filled = linalg.fill ins(%start : i32) outs(%empty : tensor<8x4xi32>) -> tensor<8x4xi32>
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %a) -> tensor<8x4xi32> {
    %next = linalg.matmul ins(%x, %b : tensor<8x4xi32>, tensor<4x4xi32>) outs(%filled : tensor<8x4xi32>) -> tensor<8x4xi32>
    scf.yield %next : tensor<8x4xi32>
  }
  return %last : tensor<8x4xi32>
}
