#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
module {
  func.func @f(%arg0: tensor<4xi32>, %arg1: tensor<i32>) -> tensor<i32> {
    %cst = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
    %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction"]} ins(%arg0 : tensor<4xi32>) outs(%arg1 : tensor<i32>) {
    ^bb0(%arg2: i32, %arg3: i32):
      %1 = vector.reduction<add>, %cst, %arg3 : vector<4xi32> into i32
      linalg.yield %1 : i32
    } -> tensor<i32>
    return %0 : tensor<i32>
  }
}
