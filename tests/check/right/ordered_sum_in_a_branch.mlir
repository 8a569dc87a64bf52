#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
module {
  func.func @f(%arg0: tensor<5x16xf32>, %arg1: tensor<5x16xf32>, %arg2: tensor<16xf32>) -> tensor<16xf32> {
    %0 = linalg.generic {indexing_maps = [#map, #map, #map1], iterator_types = ["reduction", "parallel"]} ins(%arg0, %arg1 : tensor<5x16xf32>, tensor<5x16xf32>) outs(%arg2 : tensor<16xf32>) {
    ^bb0(%arg3: f32, %arg4: f32, %arg5: f32):
      %1 = arith.cmpf olt, %arg3, %arg4 : f32
      %2 = scf.if %1 -> (f32) {
        %3 = arith.addf %arg5, %arg3 : f32
        %4 = arith.addf %3, %arg4 : f32
        scf.yield %4 : f32
      } else {
        scf.yield %arg5 : f32
      }
      linalg.yield %2 : f32
    } -> tensor<16xf32>
    return %0 : tensor<16xf32>
  }
}
