!op = !transform.any_op

func.func @product(%a: tensor<3x?xi32>, %b: tensor<?x5xi32>, %c: tensor<3x5xi32>) -> tensor<3x5xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<3x?xi32>, tensor<?x5xi32>) outs(%c : tensor<3x5xi32>) -> tensor<3x5xi32>
  return %r : tensor<3x5xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %packed = transform.structured.pack_greedily %matmul matmul_packed_sizes = [2, 0, 0]
      matmul_padded_sizes_next_multiple_of = [0, 4, 8] matmul_inner_dims_order = [0, 1, 2] : (!op) -> !op
    transform.yield
  }
}
