func.func @grouped(%x: tensor<4x5xi32>, %out: tensor<12xi32>) -> tensor<12xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i floordiv 3, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<4x5xi32>) outs(%out : tensor<12xi32>) {
  ^bb0(%v: i32, %old: i32):
    %sum = arith.addi %old, %v : i32
    linalg.yield %sum : i32
  } -> tensor<12xi32>
  return %r : tensor<12xi32>
}
