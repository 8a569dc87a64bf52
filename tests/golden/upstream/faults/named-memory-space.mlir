// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %buffer, %new = transform.structured.bufferize_to_allocation %root {memory_space = "fast"} : !op
    transform.yield
  }
}
