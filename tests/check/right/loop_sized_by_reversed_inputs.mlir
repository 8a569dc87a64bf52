// Either loop can be cut, but not both.
#map = affine_map<(d0, d1, d2) -> (-d0 + 3, d2)>
#map1 = affine_map<(d0, d1, d2) -> (-d1 + 3, d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
module {
  func.func @f(%arg0: memref<4x3xi32> {llvm.noalias}, %arg1: memref<4x3xi32> {llvm.noalias}, %arg2: memref<4x4xi32> {llvm.noalias}, %arg3: memref<4x4xi32> {llvm.noalias}) {
    linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : memref<4x3xi32>, memref<4x3xi32>) outs(%arg2 : memref<4x4xi32>) {
    ^bb0(%arg4: i32, %arg5: i32, %arg6: i32):
      %0 = arith.muli %arg4, %arg5 : i32
      %1 = arith.addi %0, %arg6 : i32
      linalg.yield %1 : i32
    }
    linalg.copy ins(%arg2 : memref<4x4xi32>) outs(%arg3 : memref<4x4xi32>)
    return
  }
}
