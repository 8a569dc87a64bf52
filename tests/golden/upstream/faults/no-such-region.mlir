// payload: payload.mlir
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.tune.alternatives<"how"> selected_region = 1 {
      transform.yield
    }
    transform.yield
  }
}
