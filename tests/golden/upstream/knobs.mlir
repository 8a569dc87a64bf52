// The tuning extension's choices are knobs.
!op = !transform.any_op

func.func @twice(%x: tensor<24xi32>) -> tensor<24xi32> {
  %r = linalg.add ins(%x, %x : tensor<24xi32>, tensor<24xi32>) outs(%x : tensor<24xi32>) -> tensor<24xi32>
  return %r : tensor<24xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %add = transform.structured.match ops{["linalg.add"]} in %root : (!op) -> !op
    %rows = transform.tune.knob<"rows"> = 8 from options = [4, 8] -> !transform.param<i64>
    %done = transform.tune.alternatives<"tiled"> selected_region = 1 -> !op {
      transform.yield %add : !op
    }, {
      %tile, %loop = transform.structured.tile_using_for %add tile_sizes [%rows] : (!op, !transform.param<i64>) -> (!op, !op)
      transform.yield %tile : !op
    }
    transform.annotate %done "chosen" : !op
    transform.yield
  }
}
