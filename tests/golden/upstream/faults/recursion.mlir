// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    transform.include @__transform_main failures(propagate) (%root) : (!op) -> ()
    transform.yield
  }
}
