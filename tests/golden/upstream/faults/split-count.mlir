// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %parts:3 = transform.split_handle %ops : (!op) -> (!op, !op, !op)
    transform.yield
  }
}
