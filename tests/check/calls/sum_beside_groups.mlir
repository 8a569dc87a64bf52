// The float producer keeps its order.
// CALL: 4x16x32xi8 4x16xi32 4x16x24xf32 4x16xf32 4xf32
#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map2 = affine_map<(d0, d1) -> (d0, d1)>
#map3 = affine_map<(d0, d1) -> (d0)>
module {
  func.func @f(%arg0: tensor<4x16x32xi8>, %arg1: tensor<4x16xi32>, %arg2: tensor<4x16x24xf32>, %arg3: tensor<4x16xf32>, %arg4: tensor<4xf32>) -> tensor<4xf32> {
    %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0 : tensor<4x16x32xi8>) outs(%arg1 : tensor<4x16xi32>) {
    ^bb0(%arg5: i8, %arg6: i32):
      %3 = arith.extsi %arg5 : i8 to i32
      %4 = arith.addi %3, %arg6 : i32
      linalg.yield %4 : i32
    } -> tensor<4x16xi32>
    %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg2 : tensor<4x16x24xf32>) outs(%arg3 : tensor<4x16xf32>) {
    ^bb0(%arg5: f32, %arg6: f32):
      %3 = arith.addf %arg5, %arg6 : f32
      linalg.yield %3 : f32
    } -> tensor<4x16xf32>
    %2 = linalg.generic {indexing_maps = [#map2, #map2, #map3], iterator_types = ["parallel", "reduction"]} ins(%0, %1 : tensor<4x16xi32>, tensor<4x16xf32>) outs(%arg4 : tensor<4xf32>) {
    ^bb0(%arg5: i32, %arg6: f32, %arg7: f32):
      %3 = arith.sitofp %arg5 : i32 to f32
      %4 = arith.mulf %3, %arg6 : f32
      %5 = arith.maximumf %4, %arg7 : f32
      linalg.yield %5 : f32
    } -> tensor<4xf32>
    return %2 : tensor<4xf32>
  }
}
