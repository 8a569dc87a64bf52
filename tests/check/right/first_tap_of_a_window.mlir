// Merged, the subscript `i + j` would be `i`, which gives the loop the size of the input.
#map = affine_map<(d0, d1) -> (d0 + d1)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#map2 = affine_map<(d0) -> (d0, 0)>
#map3 = affine_map<(d0) -> (d0)>
module {
  func.func @f(%arg0: tensor<10xi32>, %arg1: tensor<8x3xi32>, %arg2: tensor<8xi32>) -> tensor<8xi32> {
    %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<10xi32>) outs(%arg1 : tensor<8x3xi32>) {
    ^bb0(%arg3: i32, %arg4: i32):
      linalg.yield %arg3 : i32
    } -> tensor<8x3xi32>
    %1 = linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel"]} ins(%0 : tensor<8x3xi32>) outs(%arg2 : tensor<8xi32>) {
    ^bb0(%arg3: i32, %arg4: i32):
      %2 = arith.addi %arg3, %arg4 : i32
      linalg.yield %2 : i32
    } -> tensor<8xi32>
    return %1 : tensor<8xi32>
  }
}
