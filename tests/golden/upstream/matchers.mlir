// Each op gets the action of the first matcher that accepts it.
!op = !transform.any_op

func.func @matmul(%a: tensor<10x6xf32>, %b: tensor<6x8xf32>) -> tensor<10x8xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<10x8xf32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<10x8xf32>) -> tensor<10x8xf32>
  %c = linalg.matmul ins(%a, %b : tensor<10x6xf32>, tensor<6x8xf32>) outs(%start : tensor<10x8xf32>) -> tensor<10x8xf32>
  return %c : tensor<10x8xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @is_product(%op: !op {transform.readonly}) -> (!op, !transform.param<i64>) {
    %rank = transform.match.structured %op : (!op) -> !transform.param<i64> {
    ^structured(%it: !op):
      transform.match.structured.dim %it[-1] {reduction} : !op
      transform.match.structured.dim %it[except(-1)] {parallel} : !op
      transform.match.structured.input %it[all] {projected_permutation} : !op
      transform.match.structured.body %it {contraction = ["arith.mulf", "arith.addf"]} : !op
      %loops = transform.match.structured.rank %it : (!op) -> !transform.param<i64>
      %three = transform.param.constant 3 : i64 -> !transform.param<i64>
      transform.match.param.cmpi ge %loops, %three : !transform.param<i64>
      transform.match.structured.yield %loops : !transform.param<i64>
    }
    transform.yield %op, %rank : !op, !transform.param<i64>
  }

  transform.named_sequence @mark_product(%op: !op {transform.readonly}, %rank: !transform.param<i64> {transform.readonly}) {
    transform.annotate %op "loops" = %rank : !op, !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @is_fill(%op: !op {transform.readonly}) -> !op {
    transform.match.operation_name %op ["linalg.fill"] : !op
    transform.yield %op : !op
  }

  transform.named_sequence @mark_fill(%op: !op {transform.readonly}) {
    transform.annotate %op "start" : !op
    transform.yield
  }

  transform.named_sequence @__transform_main(%root: !op) {
    %done = transform.foreach_match in %root @is_product -> @mark_product, @is_fill -> @mark_fill : (!op) -> !op
    transform.yield
  }
}
