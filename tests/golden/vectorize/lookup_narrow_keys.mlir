#id = affine_map<(i) -> (i)>
func.func @f(%t: tensor<?xf32>, %keys: tensor<5xi32>, %o: tensor<5xf32>) -> tensor<5xf32> {
  %c1 = arith.constant 1 : i32
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
      ins(%keys : tensor<5xi32>) outs(%o : tensor<5xf32>) {
  ^bb0(%key: i32, %old: f32):
    %low = arith.andi %key, %c1 : i32
    %at = arith.index_cast %low : i32 to index
    %v = tensor.extract %t[%at] : tensor<?xf32>
    linalg.yield %v : f32
  } -> tensor<5xf32>
  return %r : tensor<5xf32>
}
