// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.foreach %ops, %root : !op, !op {
    ^bb0(%each: !op, %other: !op):
      transform.yield
    }
    transform.yield
  }
}
