func.func @running_sum(%x: tensor<12xi32>, %start: tensor<i32>, %out: tensor<12xi32>) -> tensor<12xi32> {
  %scan:2 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>, affine_map<(i) -> (i)>],
      iterator_types = ["reduction"]}
      ins(%x : tensor<12xi32>) outs(%start, %out : tensor<i32>, tensor<12xi32>) {
  ^bb0(%v: i32, %acc: i32, %old: i32):
    %next = arith.addi %acc, %v : i32
    linalg.yield %next, %next : i32, i32
  } -> (tensor<i32>, tensor<12xi32>)
  %r = linalg.add ins(%scan#1, %x : tensor<12xi32>, tensor<12xi32>) outs(%out : tensor<12xi32>) -> tensor<12xi32>
  return %r : tensor<12xi32>
}
