// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %two = transform.param.constant 2 : i64 -> !transform.any_param
    %three = transform.merge_handles %two, %two, %two : !transform.any_param
    transform.annotate %ops "size" = %three : !op, !transform.any_param
    transform.yield
  }
}
