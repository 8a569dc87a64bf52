// The loop asks for half of each row, but the sums after it need all.
#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
module {
  func.func @f(%arg0: tensor<4x4xi32>, %arg1: tensor<4x4xi32>, %arg2: tensor<4xi32>, %arg3: tensor<4x2xi32>) -> (tensor<4x2xi32>, tensor<4xi32>) {
    %0:2 = linalg.generic {indexing_maps = [#map, #map, #map1], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<4x4xi32>) outs(%arg1, %arg2 : tensor<4x4xi32>, tensor<4xi32>) {
    ^bb0(%arg4: i32, %arg5: i32, %arg6: i32):
      %3 = arith.muli %arg4, %arg4 : i32
      %4 = arith.addi %3, %arg6 : i32
      linalg.yield %3, %4 : i32, i32
    } -> (tensor<4x4xi32>, tensor<4xi32>)
    %1 = tensor.extract_slice %0#0[0, 0] [4, 2] [1, 1] : tensor<4x4xi32> to tensor<4x2xi32>
    %2 = linalg.copy ins(%1 : tensor<4x2xi32>) outs(%arg3 : tensor<4x2xi32>) -> tensor<4x2xi32>
    return %2, %0#1 : tensor<4x2xi32>, tensor<4xi32>
  }
}
