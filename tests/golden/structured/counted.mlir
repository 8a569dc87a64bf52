func.func @total(%x: tensor<?x?xi32>, %start: tensor<i32>) -> tensor<i32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>],
      iterator_types = ["reduction", "reduction"]}
      ins(%x : tensor<?x?xi32>) outs(%start : tensor<i32>) {
  ^bb0(%v: i32, %acc: i32):
    %one = arith.constant 1 : i32
    %odd = arith.ori %v, %one : i32
    %next = arith.addi %acc, %odd : i32
    linalg.yield %next : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}
