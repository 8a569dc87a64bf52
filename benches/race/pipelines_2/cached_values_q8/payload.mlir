// Attention's weighted sum over a value cache of signed bytes with a scale for each token. Four heads share a group.
func.func @kernel(%arg_p: tensor<?x4x?xf32>, %arg_v: tensor<?x?x128xi8>, %arg_scale: tensor<?x?xf32>, %arg_o: tensor<?x4x128xf32>) -> tensor<?x4x128xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 0.000000000e+00 : f32
  %v1 = tensor.dim %arg_v, %c0 : tensor<?x?x128xi8>
  %v2 = tensor.dim %arg_v, %c1 : tensor<?x?x128xi8>
  %v3 = tensor.empty(%v1, %v2) : tensor<?x?x128xf32>
  %v4 = linalg.generic {indexing_maps = [affine_map<(g, t, d) -> (g, t, d)>, affine_map<(g, t, d) -> (g, t)>, affine_map<(g, t, d) -> (g, t, d)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg_v, %arg_scale : tensor<?x?x128xi8>, tensor<?x?xf32>) outs(%v3 : tensor<?x?x128xf32>) {
  ^bb0(%v5: i8, %v6: f32, %v7: f32):
    %v8 = arith.sitofp %v5 : i8 to f32
    %v9 = arith.mulf %v8, %v6 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v9 : f32
  } -> (tensor<?x?x128xf32>)
  %v10 = linalg.fill ins(%c2 : f32) outs(%arg_o : tensor<?x4x128xf32>) -> tensor<?x4x128xf32>
  %v11 = linalg.generic {indexing_maps = [affine_map<(g, h, d, t) -> (g, h, t)>, affine_map<(g, h, d, t) -> (g, t, d)>, affine_map<(g, h, d, t) -> (g, h, d)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%arg_p, %v4 : tensor<?x4x?xf32>, tensor<?x?x128xf32>) outs(%v10 : tensor<?x4x128xf32>) {
  ^bb0(%v12: f32, %v13: f32, %v14: f32):
    %v15 = arith.mulf %v12, %v13 fastmath<reassoc,nsz,contract> : f32
    %v16 = arith.addf %v14, %v15 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v16 : f32
  } -> (tensor<?x4x128xf32>)
  return %v11 : tensor<?x4x128xf32>
}
