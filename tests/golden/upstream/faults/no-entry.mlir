// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @other(%root: !op) {
    transform.yield
  }
}
