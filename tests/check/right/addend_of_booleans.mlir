// `linalg.add` is an or, and `arith.addi` an exclusive one.
#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
#map2 = affine_map<(d0, d1) -> (d0)>
module {
  func.func @f(%arg0: tensor<8x3xi1>, %arg1: tensor<3xi1>, %arg2: tensor<8xi1>) -> tensor<8xi1> {
    %cst = arith.constant dense<false> : tensor<8xi1>
    %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction"]} ins(%arg0, %arg1 : tensor<8x3xi1>, tensor<3xi1>) outs(%cst : tensor<8xi1>) {
    ^bb0(%arg3: i1, %arg4: i1, %arg5: i1):
      %3 = arith.muli %arg3, %arg4 : i1
      %4 = arith.addi %arg5, %3 : i1
      linalg.yield %4 : i1
    } -> tensor<8xi1>
    %1 = tensor.empty() : tensor<8xi1>
    %2 = linalg.add ins(%0, %arg2 : tensor<8xi1>, tensor<8xi1>) outs(%1 : tensor<8xi1>) -> tensor<8xi1>
    return %2 : tensor<8xi1>
  }
}
