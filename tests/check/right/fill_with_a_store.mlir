// The body yields a constant, but also stores.
#map = affine_map<(d0) -> (d0)>
module {
  func.func @f(%arg0: memref<f32>, %arg1: f32, %arg2: tensor<4xf32>) -> tensor<4xf32> {
    %cst = arith.constant 1.0 : f32
    %0 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%arg2 : tensor<4xf32>) {
    ^bb0(%arg3: f32):
      memref.store %arg3, %arg0[] : memref<f32>
      linalg.yield %cst : f32
    } -> tensor<4xf32>
    return %0 : tensor<4xf32>
  }
}
