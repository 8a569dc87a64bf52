// The first alternative fails halfway, and is undone.
!op = !transform.any_op

func.func @matmul(%a: tensor<10x6xf32>, %b: tensor<6x8xf32>) -> tensor<10x8xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<10x8xf32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<10x8xf32>) -> tensor<10x8xf32>
  %c = linalg.matmul ins(%a, %b : tensor<10x6xf32>, tensor<6x8xf32>) outs(%start : tensor<10x8xf32>) -> tensor<10x8xf32>
  return %c : tensor<10x8xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.alternatives %f : !op {
    ^first(%scope: !op):
      %matmul = transform.structured.match ops{["linalg.matmul"]} in %scope : (!op) -> !op
      transform.annotate %matmul "first" : !op
      %flat = transform.structured.flatten_elementwise %matmul : (!op) -> !op
    }, {
    ^second(%scope: !op):
      %matmul = transform.structured.match ops{["linalg.matmul"]} in %scope : (!op) -> !op
      transform.annotate %matmul "second" : !op
    }
    transform.yield
  }
}
