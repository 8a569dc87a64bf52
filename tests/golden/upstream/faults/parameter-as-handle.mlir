// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %two = transform.param.constant 2 : i64 -> !transform.any_param
    %cast = transform.cast %two : !transform.any_param to !op
    transform.yield
  }
}
