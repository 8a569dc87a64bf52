// Scales rows and rounds them to bf16, stored as bits.
func.func @kernel(%arg_x: tensor<96x700xf32>, %arg_s: tensor<96xf32>, %arg_o: tensor<96x700xi16>) -> tensor<96x700xi16> {
  %v1 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%arg_x, %arg_s : tensor<96x700xf32>, tensor<96xf32>) outs(%arg_o : tensor<96x700xi16>) {
  ^bb0(%v2: f32, %v3: f32, %v4: i16):
    %v5 = arith.mulf %v2, %v3 : f32
    %v6 = arith.truncf %v5 : f32 to bf16
    %v7 = arith.bitcast %v6 : bf16 to i16
    linalg.yield %v7 : i16
  } -> (tensor<96x700xi16>)
  return %v1 : tensor<96x700xi16>
}
