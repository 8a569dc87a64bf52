#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @f(%x: tensor<2x5xi32>, %s: tensor<2xi32>, %m: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %r:2 = linalg.generic {indexing_maps = [#all, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<2x5xi32>) outs(%s, %m : tensor<2xi32>, tensor<2xi32>) {
  ^bb0(%e: i32, %sum: i32, %max: i32):
    %a = arith.addi %sum, %e : i32
    %b = arith.maxsi %e, %max : i32
    linalg.yield %a, %b : i32, i32
  } -> (tensor<2xi32>, tensor<2xi32>)
  return %r#0, %r#1 : tensor<2xi32>, tensor<2xi32>
}
