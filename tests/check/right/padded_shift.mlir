// The shift is poison in the padding, which a factor of zero does not undo.
#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
module {
  func.func @f(%arg0: tensor<30xi32>, %arg1: tensor<i32>) -> tensor<i32> {
    %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction"]} ins(%arg0 : tensor<30xi32>) outs(%arg1 : tensor<i32>) {
    ^bb0(%arg2: i32, %arg3: i32):
      %1 = linalg.index 0 : index
      %2 = arith.index_cast %1 : index to i32
      %c1_i32 = arith.constant 1 : i32
      %3 = arith.shli %c1_i32, %2 : i32
      %4 = arith.muli %arg2, %3 : i32
      %5 = arith.addi %4, %arg3 : i32
      linalg.yield %5 : i32
    } -> tensor<i32>
    return %0 : tensor<i32>
  }
}
