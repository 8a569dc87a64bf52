#all = affine_map<(i, j, k) -> (i, j, k)>
#row = affine_map<(i, j, k) -> (i)>
func.func @f(%keys: tensor<3x20x7xi8>, %best: tensor<3xi8>, %at: tensor<3xindex>) -> (tensor<3xi8>, tensor<3xindex>) {
  %three = arith.constant 3 : i8
  %found:2 = linalg.generic {indexing_maps = [#all, #row, #row], iterator_types = ["parallel", "reduction", "reduction"]}
      ins(%keys : tensor<3x20x7xi8>) outs(%best, %at : tensor<3xi8>, tensor<3xindex>) {
  ^bb0(%wide: i8, %old: i8, %old_at: index):
    %key = arith.andi %wide, %three : i8
    %j = linalg.index 1 : index
    %k = linalg.index 2 : index
    %here = affine.apply affine_map<(j, k) -> (j * 7 + k)>(%j, %k)
    %wins = arith.cmpi sgt, %key, %old : i8
    %next = arith.select %wins, %key, %old : i8
    %next_at = arith.select %wins, %here, %old_at : index
    linalg.yield %next, %next_at : i8, index
  } -> (tensor<3xi8>, tensor<3xindex>)
  return %found#0, %found#1 : tensor<3xi8>, tensor<3xindex>
}
