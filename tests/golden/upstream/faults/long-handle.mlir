// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %n2 = transform.merge_handles %root, %root : !op
    %n4 = transform.replicate num(%n2) %n2 : !op, !op
    %n16 = transform.replicate num(%n4) %n4 : !op, !op
    %n256 = transform.replicate num(%n16) %n16 : !op, !op
    %n65536 = transform.replicate num(%n256) %n256 : !op, !op
    %nmany = transform.replicate num(%n65536) %n65536 : !op, !op
    transform.yield
  }
}
