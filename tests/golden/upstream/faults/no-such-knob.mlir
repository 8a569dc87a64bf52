// payload: payload.mlir
// define: row=4
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %rows = transform.tune.knob<"rows"> options = [4, 8] -> !transform.param<i64>
    transform.yield
  }
}
