// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %done:2 = transform.func.deduplicate_func_args @missing at %root : (!op) -> (!op, !op)
    transform.yield
  }
}
