// A schedule whose every step is left to code generation is not passed over in silence.
!op = !transform.any_op

func.func @rows(%x: memref<4x6xi32>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 6 {
      %old = affine.load %x[%i, %j] : memref<4x6xi32>
      %new = arith.muli %old, %old : i32
      affine.store %new, %x[%i, %j] : memref<4x6xi32>
    }
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %lowered = transform.apply_registered_pass "lower-affine" to %root : (!op) -> !op
    transform.yield
  }
}
