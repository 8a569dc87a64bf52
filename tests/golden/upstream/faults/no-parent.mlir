// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %exp = transform.structured.match ops{["linalg.exp"]} in %root : (!op) -> !op
    %loop = transform.get_parent_op %exp {op_name = "scf.for"} : (!op) -> !op
    transform.yield
  }
}
