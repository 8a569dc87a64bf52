// Only `tensor.extract` can read from a ring.
#map = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @f(%arg0: tensor<6x4xf32>, %arg1: tensor<6x4xf32>, %arg2: memref<f32>) -> tensor<6x4xf32> {
    %c0 = arith.constant 0 : index
    %cst = arith.constant 0.0 : f32
    %0 = tensor.empty() : tensor<6x4xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<6x4xf32>) outs(%0 : tensor<6x4xf32>) attrs = {stage} {
    ^bb0(%arg3: f32, %arg4: f32):
      %3 = arith.addf %arg3, %arg3 : f32
      linalg.yield %3 : f32
    } -> tensor<6x4xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%1 : tensor<6x4xf32>) outs(%arg1 : tensor<6x4xf32>) {
    ^bb0(%arg3: f32, %arg4: f32):
      %3 = vector.transfer_read %1[%c0, %c0], %cst : tensor<6x4xf32>, vector<4xf32>
      %4 = vector.extract %3[1] : f32 from vector<4xf32>
      %5 = arith.addf %arg3, %4 : f32
      linalg.yield %5 : f32
    } -> tensor<6x4xf32>
    return %2 : tensor<6x4xf32>
  }
}
