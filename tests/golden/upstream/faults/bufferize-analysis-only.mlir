// payload: payload.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %done = transform.bufferization.one_shot_bufferize %root {test_analysis_only = true} : (!op) -> !op
    transform.yield
  }
}
