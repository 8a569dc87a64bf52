// One factor is no tensor.
#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> ()>
#map2 = affine_map<(d0, d1) -> (d0)>
module {
  func.func @f(%arg0: tensor<4x8xi8>, %arg1: i8, %arg2: tensor<4xi32>) -> tensor<4xi32> {
    %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction"]} ins(%arg0, %arg1 : tensor<4x8xi8>, i8) outs(%arg2 : tensor<4xi32>) {
    ^bb0(%arg3: i8, %arg4: i8, %arg5: i32):
      %1 = arith.extui %arg3 : i8 to i32
      %2 = arith.extui %arg4 : i8 to i32
      %3 = arith.muli %1, %2 : i32
      %4 = arith.addi %arg5, %3 : i32
      linalg.yield %4 : i32
    } -> tensor<4xi32>
    return %0 : tensor<4xi32>
  }
}
