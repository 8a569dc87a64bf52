#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @f(%x: tensor<4x6xi32>, %h: tensor<4xi32>) -> tensor<4xi32> {
  %r = linalg.generic {indexing_maps = [#all, #row], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<4x6xi32>) outs(%h : tensor<4xi32>) {
  ^bb0(%e: i32, %old: i32):
    %c = arith.constant 31 : i32
    %a = arith.muli %old, %c : i32
    %b = arith.addi %a, %e : i32
    linalg.yield %b : i32
  } -> tensor<4xi32>
  return %r : tensor<4xi32>
}
