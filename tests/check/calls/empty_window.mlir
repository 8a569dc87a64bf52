// A window with no taps says nothing of the size of its input.
// CALL: 0 4xi32 4xi32 4xi32
#map = affine_map<(d0, d1) -> (d0 * 3 + d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
#map2 = affine_map<(d0, d1) -> (d0)>
module {
  func.func @f(%arg0: index, %arg1: tensor<4xi32>, %arg2: tensor<4xi32>, %arg3: tensor<4xi32>) -> tensor<?xi32> {
    %0 = tensor.cast %arg1 : tensor<4xi32> to tensor<?xi32>
    %1 = tensor.cast %arg3 : tensor<4xi32> to tensor<?xi32>
    %2 = tensor.extract_slice %arg2[0] [%arg0] [1] : tensor<4xi32> to tensor<?xi32>
    %3 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction"]} ins(%0, %2 : tensor<?xi32>, tensor<?xi32>) outs(%1 : tensor<?xi32>) {
    ^bb0(%arg4: i32, %arg5: i32, %arg6: i32):
      %4 = arith.muli %arg4, %arg5 : i32
      %5 = arith.addi %4, %arg6 : i32
      linalg.yield %5 : i32
    } -> tensor<?xi32>
    return %3 : tensor<?xi32>
  }
}
