// out[i, j] = sum over k of (a[i, k] - b[j, k])^2
func.func @kernel(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>,
                  %out: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%out : tensor<?x?xf32>) -> tensor<?x?xf32>
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>,
                       affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%zeros : tensor<?x?xf32>) {
  ^bb0(%p: f32, %q: f32, %sum: f32):
    %gap = arith.subf %p, %q : f32
    %square = arith.mulf %gap, %gap fastmath<reassoc,contract> : f32
    %next = arith.addf %sum, %square fastmath<reassoc,contract> : f32
    linalg.yield %next : f32
  } -> tensor<?x?xf32>
  return %result : tensor<?x?xf32>
}
