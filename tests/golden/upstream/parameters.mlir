// Sizes that one step works out for the next.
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
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %sizes, %chunks = transform.structured.continuous_tile_sizes %matmul {dimension = 0, target_size = 4} : (!op) -> !transform.param<i64>
    %parts = transform.structured.split %matmul after %chunks {dimension = 0, multiway} : !op, !transform.param<i64>
    transform.foreach %parts, %sizes : !op, !transform.param<i64> {
    ^each(%part: !op, %size: !transform.param<i64>):
      %tile, %loop = transform.structured.tile_using_for %part tile_sizes [%size] : (!op, !transform.param<i64>) -> (!op, !op)
    }
    transform.yield
  }
}
