#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @f(%t: tensor<8x8xf32>, %ids: tensor<3xi32>, %o: tensor<3x7xf32>) -> tensor<3x7xf32> {
  %c1 = arith.constant 1 : index
  %r = linalg.generic {indexing_maps = [#row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%ids : tensor<3xi32>) outs(%o : tensor<3x7xf32>) {
  ^bb0(%id: i32, %old: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %next = arith.addi %j, %c1 : index
    %v = tensor.extract %t[%i, %next] : tensor<8x8xf32>
    linalg.yield %v : f32
  } -> tensor<3x7xf32>
  return %r : tensor<3x7xf32>
}
