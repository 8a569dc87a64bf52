util.global private @weights {inlining_policy = #util.inline.never} = dense<1.0> : tensor<4xf32>
util.global @wider : tensor<?xf32> = dense<1.0> : tensor<4xf32>
util.global private mutable @count : i32
util.func public @globals() -> tensor<4xf32> {
  %weights = util.global.load immutable @weights : tensor<4xf32>
  %count = util.global.load @count : i32
  util.global.store %count, @count : i32
  util.return %weights : tensor<4xf32>
}

// -----

func.func @rows(%x: tensor<4x9xf32>, %row: tensor<4xf32>, %best: tensor<4x3xf32>, %at: tensor<4x3xi32>) {
  %scan:2 = tm_tensor.scan dimension(1) inclusive(true) ins(%x : tensor<4x9xf32>) outs(%x, %row : tensor<4x9xf32>, tensor<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    tm_tensor.yield %a : f32
  } -> tensor<4x9xf32>, tensor<4xf32>
  %sort = tm_tensor.sort dimension(1) outs(%x : tensor<4x9xf32>) {
  ^bb0(%a: f32, %b: f32):
    %less = arith.cmpf ole, %a, %b : f32
    tm_tensor.yield %less : i1
  } -> tensor<4x9xf32>
  %top:2 = tm_tensor.topk dimension(1) ins(%x : tensor<4x9xf32>) outs(%best, %at : tensor<4x3xf32>, tensor<4x3xi32>) {
  ^bb0(%a: f32, %b: f32):
    %more = arith.cmpf ogt, %a, %b : f32
    tm_tensor.yield %more : i1
  } -> tensor<4x3xf32>, tensor<4x3xi32>
  return
}

func.func @others(%q: tensor<2x5x4xf32>, %mask: tensor<2x5x5xi1>, %at: tensor<2x1xi64>) {
  %attended = tm_tensor.attention <scale = 0.5> ins(%q, %q, %q, %mask : tensor<2x5x4xf32>, tensor<2x5x4xf32>, tensor<2x5x4xf32>, tensor<2x5x5xi1>) outs(%q : tensor<2x5x4xf32>) -> tensor<2x5x4xf32>
  %new = tm_tensor.scatter <dimension_map = [0]> unique_indices(true) ins(%q, %at : tensor<2x5x4xf32>, tensor<2x1xi64>) outs(%q : tensor<2x5x4xf32>) {
  ^bb0(%a: f32, %b: f32):
    tm_tensor.yield %a : f32
  } -> tensor<2x5x4xf32>
  %old = tm_tensor.scatter {dimension_map = array<i64: 0>} unique_indices(false) ins(%q, %at : tensor<2x5x4xf32>, tensor<2x1xi64>) outs(%q : tensor<2x5x4xf32>) {
  ^bb0(%a: f32, %b: f32):
    tm_tensor.yield %a : f32
  } -> tensor<2x5x4xf32>
  return
}
