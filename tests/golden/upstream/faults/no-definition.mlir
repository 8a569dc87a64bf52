// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %exp = transform.structured.match ops{["linalg.exp"]} in %root : (!op) -> !op
    %input = transform.get_operand %exp[0] : (!op) -> !transform.any_value
    %producer = transform.get_defining_op %input : (!transform.any_value) -> !op
    transform.yield
  }
}
