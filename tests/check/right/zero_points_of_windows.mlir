// Only the third input gives the summed loop its size.
#map = affine_map<(d0, d1) -> (d0 + d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
#map2 = affine_map<(d0, d1) -> (d0)>
module {
  func.func @f(%arg0: tensor<6xi8>, %arg1: tensor<6xi8>, %arg2: tensor<3xi8>, %arg3: tensor<4xi64>) -> tensor<4xi64> {
    %0 = linalg.generic {indexing_maps = [#map, #map, #map1, #map2], iterator_types = ["parallel", "reduction"]} ins(%arg0, %arg1, %arg2 : tensor<6xi8>, tensor<6xi8>, tensor<3xi8>) outs(%arg3 : tensor<4xi64>) {
    ^bb0(%arg4: i8, %arg5: i8, %arg6: i8, %arg7: i64):
      %1 = arith.extsi %arg4 : i8 to i64
      %2 = arith.extsi %arg5 : i8 to i64
      %3 = arith.muli %1, %2 : i64
      %4 = arith.addi %arg7, %3 : i64
      linalg.yield %4 : i64
    } -> tensor<4xi64>
    return %0 : tensor<4xi64>
  }
}
