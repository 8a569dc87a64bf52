// No named op rounds this way.
#map = affine_map<(d0) -> (d0)>
module {
  func.func @f(%arg0: tensor<64xf32>, %arg1: tensor<64xbf16>) -> tensor<64xbf16> {
    %0 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg0 : tensor<64xf32>) outs(%arg1 : tensor<64xbf16>) {
    ^bb0(%arg2: f32, %arg3: bf16):
      %1 = arith.truncf %arg2 toward_zero : f32 to bf16
      linalg.yield %1 : bf16
    } -> tensor<64xbf16>
    return %0 : tensor<64xbf16>
  }
}
