#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
module {
  func.func @f(%arg0: tensor<?xf32>) -> tensor<f32> {
    %cst = arith.constant dense<0x7F800000> : tensor<f32>
    %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction"]} ins(%arg0 : tensor<?xf32>) outs(%cst : tensor<f32>) {
    ^bb0(%arg1: f32, %arg2: f32):
      %1 = arith.addf %arg2, %arg1 fastmath<fast> : f32
      linalg.yield %1 : f32
    } -> tensor<f32>
    return %0 : tensor<f32>
  }
}
