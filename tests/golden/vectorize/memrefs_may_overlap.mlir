#all = affine_map<(i, j) -> (i, j)>
func.func @f(%x: memref<4x4xf32>, %y: memref<4x4xf32>) {
  linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel", "parallel"]}
      ins(%y : memref<4x4xf32>) outs(%x : memref<4x4xf32>) {
  ^bb0(%e: f32, %old: f32):
    %v = arith.addf %e, %old : f32
    linalg.yield %v : f32
  }
  return
}
