func.func @total(%x: tensor<?x?xf32>, %start: tensor<f32>) -> tensor<f32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>],
      iterator_types = ["reduction", "reduction"]}
      ins(%x : tensor<?x?xf32>) outs(%start : tensor<f32>) {
  ^bb0(%v: f32, %acc: f32):
    %next = arith.maximumf %acc, %v : f32
    linalg.yield %next : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}
