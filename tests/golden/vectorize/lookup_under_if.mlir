#id = affine_map<(i) -> (i)>
func.func @f(%t: tensor<4xf32>, %o: tensor<6xf32>) -> tensor<6xf32> {
  %c4 = arith.constant 4 : index
  %r = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]}
      outs(%o : tensor<6xf32>) {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    %inside = arith.cmpi ult, %i, %c4 : index
    %v = scf.if %inside -> f32 {
      %e = tensor.extract %t[%i] : tensor<4xf32>
      scf.yield %e : f32
    } else {
      scf.yield %old : f32
    }
    linalg.yield %v : f32
  } -> tensor<6xf32>
  return %r : tensor<6xf32>
}
