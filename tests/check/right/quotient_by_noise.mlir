// The three columns of the product are equal, so each differs from their mean by a rounding or not
// at all. The quotient may be anything, though no sample divides by exactly zero.
#each = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @f(%a: tensor<4096x32xf32>) -> (tensor<4096x3xf32>, tensor<4096x3xf32>) {
  %weights = arith.constant dense<-0.25> : tensor<32x3xf32>
  %zeros = arith.constant dense<0.0> : tensor<4096x3xf32>
  %none = arith.constant dense<0.0> : tensor<4096xf32>
  %one = arith.constant 1.0 : f32
  %three = arith.constant 3.0 : f32
  %y = linalg.matmul ins(%a, %weights : tensor<4096x32xf32>, tensor<32x3xf32>) outs(%zeros : tensor<4096x3xf32>) -> tensor<4096x3xf32>
  %sums = linalg.generic {indexing_maps = [#each, #row], iterator_types = ["parallel", "reduction"]}
      ins(%y : tensor<4096x3xf32>) outs(%none : tensor<4096xf32>) {
  ^bb0(%x: f32, %sum: f32):
    %next = arith.addf %sum, %x fastmath<reassoc> : f32
    linalg.yield %next : f32
  } -> tensor<4096xf32>
  %quotients = linalg.generic {indexing_maps = [#each, #row, #each], iterator_types = ["parallel", "parallel"]}
      ins(%y, %sums : tensor<4096x3xf32>, tensor<4096xf32>) outs(%zeros : tensor<4096x3xf32>) {
  ^bb0(%x: f32, %sum: f32, %old: f32):
    %mean = arith.divf %sum, %three : f32
    %centred = arith.subf %x, %mean : f32
    %quotient = arith.divf %one, %centred : f32
    linalg.yield %quotient : f32
  } -> tensor<4096x3xf32>
  return %y, %quotients : tensor<4096x3xf32>, tensor<4096x3xf32>
}
