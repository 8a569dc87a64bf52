// Started from the addend, the sum overflows on its way.
#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
#map2 = affine_map<(d0, d1) -> (d0)>
module {
  func.func @f() -> tensor<8xi8> {
    %cst = arith.constant dense<1> : tensor<8x3xi8>
    %cst_0 = arith.constant dense<1> : tensor<3xi8>
    %cst_1 = arith.constant dense<127> : tensor<8xi8>
    %cst_2 = arith.constant dense<0> : tensor<8xi8>
    %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction"]} ins(%cst, %cst_0 : tensor<8x3xi8>, tensor<3xi8>) outs(%cst_2 : tensor<8xi8>) {
    ^bb0(%arg0: i8, %arg1: i8, %arg2: i8):
      %3 = arith.muli %arg0, %arg1 : i8
      %4 = arith.addi %arg2, %3 overflow<nsw> : i8
      linalg.yield %4 : i8
    } -> tensor<8xi8>
    %1 = tensor.empty() : tensor<8xi8>
    %2 = linalg.add ins(%0, %cst_1 : tensor<8xi8>, tensor<8xi8>) outs(%1 : tensor<8xi8>) -> tensor<8xi8>
    return %2 : tensor<8xi8>
  }
}
