#yx = affine_map<(y, x) -> (y, x)>
func.func @detail(%x: tensor<10x3xi32>, %out: tensor<10x3xi32>) -> tensor<10x3xi32> {
  %empty = tensor.empty() : tensor<5x3xi32>
  %half = linalg.generic {indexing_maps = [affine_map<(y, x) -> (2 * y, x)>, affine_map<(y, x) -> (2 * y + 1, x)>, #yx], iterator_types = ["parallel", "parallel"]}
      ins(%x, %x : tensor<10x3xi32>, tensor<10x3xi32>) outs(%empty : tensor<5x3xi32>) {
  ^bb0(%even: i32, %odd: i32, %old: i32):
    %sum = arith.addi %even, %odd : i32
    linalg.yield %sum : i32
  } -> tensor<5x3xi32>
  %detail = linalg.generic {indexing_maps = [#yx], iterator_types = ["parallel", "parallel"]} outs(%out : tensor<10x3xi32>) {
  ^bb0(%old: i32):
    %y = linalg.index 0 : index
    %column = linalg.index 1 : index
    %near = affine.apply affine_map<(y) -> (y floordiv 2)>(%y)
    %far = affine.min affine_map<(y) -> (y floordiv 2 + 2, 4)>(%y)
    %a = tensor.extract %half[%near, %column] : tensor<5x3xi32>
    %b = tensor.extract %half[%far, %column] : tensor<5x3xi32>
    %step = arith.subi %b, %a : i32
    linalg.yield %step : i32
  } -> tensor<10x3xi32>
  return %detail : tensor<10x3xi32>
}
