// The op that makes the init of a stage also stores.
#map = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @f(%arg0: tensor<6x4xf32>, %arg1: tensor<6x4xf32>, %arg2: memref<f32>) -> tensor<6x4xf32> {
    %c0 = arith.constant 0 : index
    %cst = arith.constant 0.0 : f32
    %0 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel"]} outs(%arg0 : tensor<6x4xf32>) {
    ^bb0(%arg3: f32):
      memref.store %arg3, %arg2[] : memref<f32>
      linalg.yield %arg3 : f32
    } -> tensor<6x4xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<6x4xf32>) outs(%0 : tensor<6x4xf32>) attrs = {stage} {
    ^bb0(%arg3: f32, %arg4: f32):
      %3 = arith.addf %arg3, %arg3 : f32
      linalg.yield %3 : f32
    } -> tensor<6x4xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%1 : tensor<6x4xf32>) outs(%arg1 : tensor<6x4xf32>) {
    ^bb0(%arg3: f32, %arg4: f32):
      %3 = arith.negf %arg3 : f32
      %4 = arith.addf %arg3, %3 : f32
      linalg.yield %4 : f32
    } -> tensor<6x4xf32>
    return %2 : tensor<6x4xf32>
  }
}
