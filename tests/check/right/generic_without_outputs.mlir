#map = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @main(%arg0: memref<8x8xf32>, %arg1: memref<8x8xf32>) {
    linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel"]} ins(%arg0 : memref<8x8xf32>) {
    ^bb0(%arg2: f32):
      %0 = linalg.index 0 : index
      %1 = linalg.index 1 : index
      memref.store %arg2, %arg1[%1, %0] : memref<8x8xf32>
      linalg.yield
    }
    return
  }
}
