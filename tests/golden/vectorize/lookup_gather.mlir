#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @f(%t: tensor<8x8xf32>, %ids: tensor<3xi32>, %o: tensor<3x7xf32>) -> tensor<3x7xf32> {
  %c7 = arith.constant 7 : i32
  %r = linalg.generic {indexing_maps = [#row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%ids : tensor<3xi32>) outs(%o : tensor<3x7xf32>) {
  ^bb0(%id: i32, %old: f32):
    %low = arith.andi %id, %c7 : i32
    %i = arith.index_cast %low : i32 to index
    %j = linalg.index 1 : index
    %v = tensor.extract %t[%j, %i] : tensor<8x8xf32>
    linalg.yield %v : f32
  } -> tensor<3x7xf32>
  return %r : tensor<3x7xf32>
}
