#all = affine_map<(i) -> (i)>
func.func @f(%model: memref<8xi32>, %cycle: memref<3xi32>, %out: memref<8xi32>, %x: i32) {
  linalg.generic {indexing_maps = [#all, affine_map<(i) -> (i mod 3)>, #all], iterator_types = ["parallel"]}
      ins(%model, %cycle : memref<8xi32>, memref<3xi32>) outs(%out : memref<8xi32>) {
    ^bb0(%unread: i32, %also: i32, %old: i32):
      linalg.yield %x : i32
  }
  return
}
