// A match lists inner loops first, and one that finds nothing is no error.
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
    %loops = transform.structured.match ops{["affine.for"]} in %root : (!op) -> !op
    %inner, %outer = transform.split_handle %loops : (!op) -> (!op, !op)
    transform.loop.unroll %inner {factor = 2} : !op
    transform.debug.emit_remark_at %outer, "outer" : !op
    %none = transform.structured.match ops{["scf.for"]} in %root : (!op) -> !op
    transform.loop.unroll %none {factor = 2} : !op
    transform.yield
  }
}
