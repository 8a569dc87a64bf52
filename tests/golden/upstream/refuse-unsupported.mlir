// A step that lanecraft lacks is refused before the first one runs.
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
    transform.print {name = "never printed"}
    %loops = transform.structured.match ops{["affine.for"]} in %root : (!op) -> !op
    %staged = transform.loop.pipeline %loops : (!op) -> !op
    transform.yield
  }
}
