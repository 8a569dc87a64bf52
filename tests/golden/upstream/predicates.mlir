// Questions about structured ops, values and parameters.
!op = !transform.any_op
!value = !transform.any_value
!size = !transform.param<i64>

func.func @filter(%x: tensor<1x9x2xi32>, %taps: tensor<3x2x4xi32>, %start: i32) -> tensor<1x4x4xi32> {
  %empty = tensor.empty() : tensor<1x4x4xi32>
  %fill = linalg.fill ins(%start : i32) outs(%empty : tensor<1x4x4xi32>) -> tensor<1x4x4xi32>
  %sum = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>}
      ins(%x, %taps : tensor<1x9x2xi32>, tensor<3x2x4xi32>) outs(%fill : tensor<1x4x4xi32>) -> tensor<1x4x4xi32>
  %r = linalg.add ins(%sum, %sum : tensor<1x4x4xi32>, tensor<1x4x4xi32>) outs(%empty : tensor<1x4x4xi32>) -> tensor<1x4x4xi32>
  return %r : tensor<1x4x4xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @is_convolution(%op: !op {transform.readonly}) -> (!op, !op, !size) {
    %found:3 = transform.match.structured %op : (!op) -> (!op, !op, !size) {
    ^structured(%it: !op):
      transform.match.structured.body %it {reduction_position = 0} : !op
      %dims:8 = transform.match.structured.classify_convolution_dims %it
          : (!op) -> (!size, !size, !size, !size, !size, !size, !size, !size)
      %init = transform.match.structured.init %it[0] {projected_permutation} : (!op) -> !value
      %bits = transform.match.structured.elemental_bitwidth %init : (!value) -> !size
      transform.match.param.cmpi gt %bits, %dims#4 : !size
      %fill = transform.get_defining_op %init : (!value) -> !op
      %user = transform.match.structured.result %it[0] {any} : (!op) -> !op
      transform.match.structured.yield %fill, %user, %dims#6 : !op, !op, !size
    }
    transform.yield %found#0, %found#1, %found#2 : !op, !op, !size
  }

  transform.named_sequence @is_pointwise(%op: !op {transform.readonly}) -> !op {
    transform.match.structured %op : !op {
    ^structured(%it: !op):
      transform.match.structured.body %it {elementwise} : !op
      transform.match.structured.yield
    }
    transform.yield %op : !op
  }

  transform.named_sequence @__transform_main(%root: !op) {
    %fill, %user, %stride = transform.collect_matching @is_convolution in %root : (!op) -> (!op, !op, !size)
    transform.annotate %fill "stride" = %stride : !op, !size
    transform.annotate %user "after" : !op
    %pointwise = transform.collect_matching @is_pointwise in %root : (!op) -> !op
    transform.annotate %pointwise "pointwise" : !op
    transform.yield
  }
}
