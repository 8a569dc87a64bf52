// payload: payload.mlir
%two = transform.param.constant 2 : i64 -> !transform.any_param
transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  transform.annotate %root "size" = %two : !transform.any_op, !transform.any_param
}
