// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %two = transform.param.constant 2 : i64 -> !transform.any_param
    %three = transform.merge_handles %two, %two, %two : !transform.any_param
    %tile, %loop = transform.structured.tile_using_for %ops tile_sizes [%three] : (!op, !transform.any_param) -> (!op, !op)
    transform.yield
  }
}
