#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
module {
  func.func @f(%arg0: tensor<5x16xf32>, %arg1: tensor<16xf32>) -> tensor<16xf32> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction", "parallel"]} ins(%arg0 : tensor<5x16xf32>) outs(%arg1 : tensor<16xf32>) {
    ^bb0(%arg2: f32, %arg3: f32):
      %1 = scf.for %arg4 = %c0 to %c3 step %c1 iter_args(%arg5 = %arg3) -> (f32) {
        %2 = arith.addf %arg5, %arg2 : f32
        scf.yield %2 : f32
      }
      linalg.yield %1 : f32
    } -> tensor<16xf32>
    return %0 : tensor<16xf32>
  }
}
