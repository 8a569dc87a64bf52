// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @takes_two(%first: !op, %second: !op) {
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !op) {
    transform.include @takes_two failures(propagate) (%root) : (!op) -> ()
    transform.yield
  }
}
