#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @f(%by: tensor<2xi32>, %all: tensor<2x4xi32>, %wanted: index) -> tensor<2x?xi32> {
  %c100 = arith.constant 100 : i32
  %c4 = arith.constant 4 : index
  %c0 = arith.constant 0 : index
  %few = arith.minsi %wanted, %c4 : index
  %n = arith.maxsi %few, %c0 : index
  %o = tensor.extract_slice %all[0, 0] [2, %n] [1, 1] : tensor<2x4xi32> to tensor<2x?xi32>
  %r = linalg.generic {indexing_maps = [#row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%by : tensor<2xi32>) outs(%o : tensor<2x?xi32>) {
  ^bb0(%d: i32, %old: i32):
    %q = arith.divsi %c100, %d : i32
    linalg.yield %q : i32
  } -> tensor<2x?xi32>
  return %r : tensor<2x?xi32>
}
