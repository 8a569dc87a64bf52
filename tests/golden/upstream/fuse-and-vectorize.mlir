// Tiling with fusion, an included sequence, and lowering that is left to code generation.
!op = !transform.any_op

func.func @matmul(%a: tensor<10x6xf32>, %b: tensor<6x8xf32>) -> tensor<10x8xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<10x8xf32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<10x8xf32>) -> tensor<10x8xf32>
  %c = linalg.matmul ins(%a, %b : tensor<10x6xf32>, tensor<6x8xf32>) outs(%start : tensor<10x8xf32>) -> tensor<10x8xf32>
  return %c : tensor<10x8xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @vectors(%op: !op {transform.consumed}) {
    transform.structured.vectorize %op vector_sizes [4, 8, 6] : !op
    transform.yield
  }

  transform.named_sequence @__transform_main(%root: !op) {
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %tile, %rows = transform.structured.fuse %matmul tile_sizes [4] : (!op) -> (!op, !op)
    transform.annotate %rows "rows" : !op
    transform.include @vectors failures(suppress) (%tile) : (!op) -> ()
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_contraction
      transform.apply_patterns.canonicalization
    } {apply_cse} : !op
    transform.yield
  }
}
