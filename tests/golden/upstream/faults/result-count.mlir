// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %count:2 = "transform.num_associations"(%root) : (!op) -> (!transform.any_param, !transform.any_param)
    transform.yield
  }
}
