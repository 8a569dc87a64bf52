// Projects a query, and scores 512 keys by their squared distance from it.
#each = affine_map<(key) -> (key)>
#table = affine_map<(key, dim) -> (key, dim)>
#query = affine_map<(key, dim) -> (dim)>
#score = affine_map<(key, dim) -> (key)>
func.func @retrieve(%x: tensor<128xf32>, %w: tensor<128x256xf32>, %keys: tensor<512x256xf32>) -> tensor<512xf32> {
  %zero = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<256xf32>
  %1 = linalg.fill ins(%zero : f32) outs(%0 : tensor<256xf32>) -> tensor<256xf32>
  %2 = linalg.vecmat ins(%x, %w : tensor<128xf32>, tensor<128x256xf32>)
                     outs(%1 : tensor<256xf32>) -> tensor<256xf32> loc("project")
  %3 = tensor.empty() : tensor<512xf32>
  %4 = linalg.fill ins(%zero : f32) outs(%3 : tensor<512xf32>) -> tensor<512xf32>
  %5 = linalg.generic {indexing_maps = [#table, #query, #score], iterator_types = ["parallel", "reduction"]}
      ins(%keys, %2 : tensor<512x256xf32>, tensor<256xf32>) outs(%4 : tensor<512xf32>) {
  ^bb0(%k: f32, %q: f32, %sum: f32):
    %difference = arith.subf %k, %q : f32
    %square = arith.mulf %difference, %difference : f32
    %next = arith.addf %sum, %square : f32
    linalg.yield %next : f32
  } -> tensor<512xf32> loc("distance")
  %6 = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%5 : tensor<512xf32>) outs(%3 : tensor<512xf32>) {
  ^bb0(%d: f32, %unused: f32):
    %negated = arith.negf %d : f32
    %weight = math.exp %negated : f32
    linalg.yield %weight : f32
  } -> tensor<512xf32> loc("weigh")
  return %6 : tensor<512xf32>
}
