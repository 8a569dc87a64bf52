// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %done = transform.apply_registered_pass "affine-loop-tile" with options = {"tile-size" = 0} to %root : (!op) -> !op
    transform.yield
  }
}
