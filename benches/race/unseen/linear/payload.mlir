// out = max(x @ transpose(weights) + bias, 0)
#all = affine_map<(i, j) -> (i, j)>
func.func @kernel(%x: tensor<?x?xf32>, %weights: tensor<?x?xf32>, %bias: tensor<?xf32>,
                  %out: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%out : tensor<?x?xf32>) -> tensor<?x?xf32>
  %product = linalg.matmul
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>,
                       affine_map<(i, j, k) -> (i, j)>]
      ins(%x, %weights : tensor<?x?xf32>, tensor<?x?xf32>)
      outs(%zeros : tensor<?x?xf32>) -> tensor<?x?xf32>
  %result = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (j)>, #all],
      iterator_types = ["parallel", "parallel"]}
      ins(%product, %bias : tensor<?x?xf32>, tensor<?xf32>) outs(%out : tensor<?x?xf32>) {
  ^bb0(%v: f32, %b: f32, %unused: f32):
    %sum = arith.addf %v, %b : f32
    %clamped = arith.maxnumf %sum, %zero fastmath<nnan,nsz> : f32
    linalg.yield %clamped : f32
  } -> tensor<?x?xf32>
  return %result : tensor<?x?xf32>
}
