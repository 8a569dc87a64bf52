// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %exp = transform.structured.match ops{["linalg.exp"]} in %root : (!op) -> !op
    %tile, %loop = transform.structured.tile_using_for %exp tile_sizes [%root] : (!op, !op) -> (!op, !op)
    transform.yield
  }
}
