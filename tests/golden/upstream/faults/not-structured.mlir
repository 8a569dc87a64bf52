// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    transform.match.structured %root : !op {
    ^bb0(%each: !op):
      transform.match.structured.yield
    }
    transform.yield
  }
}
