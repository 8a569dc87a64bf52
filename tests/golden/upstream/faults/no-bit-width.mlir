// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %exp = transform.structured.match ops{["linalg.exp"]} in %root : (!op) -> !op
    %both = transform.get_operand %exp[all] : (!op) -> !transform.any_value
    %bits = transform.match.structured.elemental_bitwidth %both : (!transform.any_value) -> !transform.any_param
    transform.yield
  }
}
