func.func @kernel(%last: memref<10xi32> {llvm.noalias}, %all: memref<10x2xi32>) {
  linalg.generic {indexing_maps = [affine_map<(i, k) -> (i)>, affine_map<(i, k) -> (i, k)>], iterator_types = ["parallel", "reduction"]}
      outs(%last, %all : memref<10xi32>, memref<10x2xi32>) {
  ^bb0(%old: i32, %older: i32):
    %k = linalg.index 1 : index
    %number = arith.index_cast %k : index to i32
    linalg.yield %number, %number : i32, i32
  }
  return
}
