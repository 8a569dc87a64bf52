func.func @kernel(%x: memref<4x17xi32> {llvm.noalias}, %y: memref<4x17xi8>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x : memref<4x17xi32>) outs(%y : memref<4x17xi8>) {
  ^bb0(%a: i32, %old: i8):
    %square = arith.muli %a, %a : i32
    %most = arith.maxsi %square, %a : i32
    %byte = arith.trunci %most : i32 to i8
    linalg.yield %byte : i8
  }
  return
}
