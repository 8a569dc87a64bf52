// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    transform.alternatives %root : !op {
    ^bb0(%scope: !op):
      transform.match.operation_name %scope ["func.func"] : !op
      transform.yield
    }
    transform.yield
  }
}
