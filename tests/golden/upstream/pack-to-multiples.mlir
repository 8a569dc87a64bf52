// payload: faults/payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %packed = transform.structured.pack_greedily %root matmul_packed_sizes = [0, 0, 0]
      matmul_padded_sizes_next_multiple_of = [8, 8, 8] matmul_inner_dims_order = [0, 1, 2] : (!op) -> !op
    transform.yield
  }
}
