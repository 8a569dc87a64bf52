#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @maximum(%x: tensor<?x?xf32>, %top: tensor<?xf32>, %where: tensor<?xindex>) -> tensor<?xf32> {
  %r:2 = linalg.generic {indexing_maps = [#all, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<?x?xf32>) outs(%top, %where : tensor<?xf32>, tensor<?xindex>) {
  ^bb0(%a: f32, %best: f32, %at: index):
    %j = linalg.index 1 : index
    %most = arith.maximumf %a, %best : f32
    %wins = arith.cmpf ogt, %a, %best : f32
    %next = arith.select %wins, %j, %at : index
    linalg.yield %most, %next : f32, index
  } -> (tensor<?xf32>, tensor<?xindex>)
  return %r#0 : tensor<?xf32>
}
