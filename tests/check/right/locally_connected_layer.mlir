// The filter moves with the output, so it has no phases.
#map = affine_map<(d0, d1, d2) -> (d0 + d2)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d0, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
module {
  func.func @f(%arg0: tensor<4xi32>, %arg1: tensor<4x6x2xi32>, %arg2: tensor<6x2xi32>) -> tensor<6x2xi32> {
    %c3_i32 = arith.constant 3 : i32
    %0 = tensor.empty() : tensor<9xi32>
    %1 = linalg.fill ins(%c3_i32 : i32) outs(%0 : tensor<9xi32>) -> tensor<9xi32>
    %2 = tensor.insert_slice %arg0 into %1[1] [4] [2] : tensor<4xi32> into tensor<9xi32>
    %3 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction"]} ins(%2, %arg1 : tensor<9xi32>, tensor<4x6x2xi32>) outs(%arg2 : tensor<6x2xi32>) {
    ^bb0(%arg3: i32, %arg4: i32, %arg5: i32):
      %4 = arith.muli %arg3, %arg4 : i32
      %5 = arith.addi %arg5, %4 : i32
      linalg.yield %5 : i32
    } -> tensor<6x2xi32>
    return %3 : tensor<6x2xi32>
  }
}
