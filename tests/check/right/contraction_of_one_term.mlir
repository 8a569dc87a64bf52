// A factor is looked up, so only the script allows a fused multiply-add. The sum keeps its order.
func.func @f(%table: tensor<5xf64>, %a: tensor<4x5xf64>, %sums: tensor<4xf64>) -> tensor<4xf64> {
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<4x5xf64>) outs(%sums : tensor<4xf64>) {
  ^bb0(%x: f64, %sum: f64):
    %j = linalg.index 1 : index
    %weight = tensor.extract %table[%j] : tensor<5xf64>
    %term = arith.mulf %weight, %x : f64
    %next = arith.addf %sum, %term : f64
    linalg.yield %next : f64
  } -> tensor<4xf64>
  return %result : tensor<4xf64>
}
