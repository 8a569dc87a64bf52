// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %tile, %loop = "transform.structured.tile_using_forall"(%root) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>}> : (!op) -> (!op, !op)
    transform.yield
  }
}
