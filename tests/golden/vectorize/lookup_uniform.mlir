#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @f(%t: tensor<8x8xf32>, %ids: tensor<3xi32>, %o: tensor<3x7xf32>) -> tensor<3x7xf32> {
  %c2 = arith.constant 2 : index
  %r = linalg.generic {indexing_maps = [#row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%ids : tensor<3xi32>) outs(%o : tensor<3x7xf32>) {
  ^bb0(%id: i32, %old: f32):
    %v = tensor.extract %t[%c2, %c2] : tensor<8x8xf32>
    linalg.yield %v : f32
  } -> tensor<3x7xf32>
  return %r : tensor<3x7xf32>
}
