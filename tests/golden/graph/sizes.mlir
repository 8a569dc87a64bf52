// A reshape to [12, n, n] as an ONNX importer spells it, after an assertion that two lengths agree.
func.func @scores(%x: tensor<12x?x?xf32>, %y: tensor<?xf32>) -> tensor<12x?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i64
  %twelve = arith.constant 12 : i64
  %m = tensor.dim %x, %c1 : tensor<12x?x?xf32>
  %n = tensor.dim %x, %c2 : tensor<12x?x?xf32>
  %k = tensor.dim %y, %c0 : tensor<?xf32>
  %e = tensor.empty(%m, %n) : tensor<12x?x?xf32>
  %abs = linalg.abs ins(%x : tensor<12x?x?xf32>) outs(%e : tensor<12x?x?xf32>) -> tensor<12x?x?xf32>
  %same = arith.cmpi eq, %k, %n : index
  cf.assert %same, "mismatched size for broadcast"
  %rows = tensor.collapse_shape %abs [[0, 1], [2]] : tensor<12x?x?xf32> into tensor<?x?xf32>
  %height = affine.apply affine_map<()[s0] -> (s0 * 12)>()[%m]
  %flat = tensor.empty(%height, %k) : tensor<?x?xf32>
  %sum = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%rows, %y : tensor<?x?xf32>, tensor<?xf32>) outs(%flat : tensor<?x?xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %s = arith.addf %a, %b : f32
    linalg.yield %s : f32
  } -> tensor<?x?xf32>
  %wide = arith.index_cast %k : index to i64
  %all = arith.index_cast %height : index to i64
  %negative = arith.cmpi slt, %wide, %zero : i64
  %last = arith.select %negative, %twelve, %wide : i64
  %middle = arith.divsi %all, %twelve : i64
  %shape = tensor.from_elements %twelve, %middle, %last : tensor<3xi64>
  %r = tensor.reshape %sum(%shape) : (tensor<?x?xf32>, tensor<3xi64>) -> tensor<12x?x?xf32>
  return %r : tensor<12x?x?xf32>
}
