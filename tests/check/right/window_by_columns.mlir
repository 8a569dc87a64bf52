func.func @kernel(%x: tensor<8x2x2xf32>, %y: tensor<8xf32>) -> tensor<8xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, k, l) -> (i, k, l)>, affine_map<(i, k, l) -> (i)>], iterator_types = ["parallel", "reduction", "reduction"]}
      ins(%x : tensor<8x2x2xf32>) outs(%y : tensor<8xf32>) {
  ^bb0(%a: f32, %sum: f32):
    %more = arith.addf %sum, %a : f32
    linalg.yield %more : f32
  } -> tensor<8xf32>
  return %r : tensor<8xf32>
}
