!keys = tensor<?x?xf32>
#rows = {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>],
         iterator_types = ["parallel", "reduction"]}

// As torch-mlir writes it: the first largest, with a key that NaN takes over.
func.func @argmax(%x: !keys, %best: tensor<?xf32>, %at: tensor<?xindex>) -> (tensor<?xf32>, tensor<?xindex>) {
  %r:2 = linalg.generic #rows ins(%x : !keys) outs(%best, %at : tensor<?xf32>, tensor<?xindex>) {
  ^bb0(%new: f32, %old: f32, %place: index):
    %j = linalg.index 1 : index
    %wins = arith.cmpf ogt, %new, %old : f32
    %key = arith.maximumf %new, %old : f32
    %chosen = arith.select %wins, %j, %place : index
    linalg.yield %key, %chosen : f32, index
  } -> (tensor<?xf32>, tensor<?xindex>)
  return %r#0, %r#1 : tensor<?xf32>, tensor<?xindex>
}

// Two bits make ties common.
func.func @last_least(%x: tensor<?x?xi2>, %best: tensor<?xi2>, %at: tensor<?xindex>) -> (tensor<?xi2>, tensor<?xindex>) {
  %r:2 = linalg.generic #rows ins(%x : tensor<?x?xi2>) outs(%best, %at : tensor<?xi2>, tensor<?xindex>) {
  ^bb0(%new: i2, %old: i2, %place: index):
    %j = linalg.index 1 : index
    %stays = arith.cmpi ult, %old, %new : i2
    %key = arith.select %stays, %old, %new : i2
    %chosen = arith.select %stays, %place, %j : index
    linalg.yield %key, %chosen : i2, index
  } -> (tensor<?xi2>, tensor<?xindex>)
  return %r#0, %r#1 : tensor<?xi2>, tensor<?xindex>
}
