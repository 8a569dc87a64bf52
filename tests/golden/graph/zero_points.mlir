#ij = affine_map<(i, j) -> (i, j)>
#j = affine_map<(i, j) -> (j)>
// Two unsigned factors, a zero point for each column, and a sum in 64 bits.
func.func @wide(%a: tensor<?x8xi8>, %b: tensor<8x3xi8>, %p: i8, %q: tensor<3xi8>, %c: tensor<?x3xi64>) -> tensor<?x3xi64> {
  %c0 = arith.constant 0 : index
  %m = tensor.dim %a, %c0 : tensor<?x8xi8>
  %ea = tensor.empty(%m) : tensor<?x8xi32>
  %eb = tensor.empty() : tensor<8x3xi32>
  %x = linalg.generic {indexing_maps = [#ij, #ij], iterator_types = ["parallel", "parallel"]} ins(%a : tensor<?x8xi8>) outs(%ea : tensor<?x8xi32>) {
  ^bb0(%byte: i8, %o: i32):
    %0 = arith.extui %byte : i8 to i32
    %1 = arith.extui %p : i8 to i32
    %2 = arith.subi %0, %1 : i32
    linalg.yield %2 : i32
  } -> tensor<?x8xi32>
  %w = linalg.generic {indexing_maps = [#ij, #j, #ij], iterator_types = ["parallel", "parallel"]} ins(%b, %q : tensor<8x3xi8>, tensor<3xi8>) outs(%eb : tensor<8x3xi32>) {
  ^bb0(%byte: i8, %point: i8, %o: i32):
    %0 = arith.extui %byte : i8 to i32
    %1 = arith.extui %point : i8 to i32
    %2 = arith.subi %0, %1 : i32
    linalg.yield %2 : i32
  } -> tensor<8x3xi32>
  %r = linalg.matmul ins(%x, %w : tensor<?x8xi32>, tensor<8x3xi32>) outs(%c : tensor<?x3xi64>) -> tensor<?x3xi64>
  return %r : tensor<?x3xi64>
}

// Zero points of any size, whose products wrap.
func.func @wrapping(%a: tensor<?x?xi8>, %b: tensor<?x?xi8>, %p: i32, %q: i32, %c: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %r = linalg.quantized_matmul ins(%a, %b, %p, %q : tensor<?x?xi8>, tensor<?x?xi8>, i32, i32) outs(%c : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}
