// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %cast = transform.cast %root : !op to !transform.op<"func.func">
    transform.yield
  }
}
