func.func @uneven(%groups: tensor<4xi32>, %back: tensor<12xi32>, %out: tensor<12xi32>) -> tensor<12xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 3)>, affine_map<(i) -> (11 - i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      ins(%groups, %back : tensor<4xi32>, tensor<12xi32>) outs(%out : tensor<12xi32>) {
  ^bb0(%x: i32, %y: i32, %old: i32):
    %v = arith.subi %x, %y : i32
    linalg.yield %v : i32
  } -> tensor<12xi32>
  return %r : tensor<12xi32>
}
