func.func @kernel(%x: tensor<16x4xf32>) -> tensor<16xf32> {
  %zeros = arith.constant dense<0.0> : tensor<16xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<16x4xf32>) outs(%zeros : tensor<16xf32>) {
  ^bb0(%a: f32, %sum: f32):
    %square = arith.mulf %a, %a : f32
    %more = arith.addf %sum, %square : f32
    linalg.yield %more : f32
  } -> tensor<16xf32>
  return %r : tensor<16xf32>
}
