func.func @pad(%t: tensor<2x3xi32>) -> tensor<4x4xi32> {
  %r = tensor.pad %t low[1, 0] high[1, 1] {
  ^bb0(%i: index, %j: index):
    %row = arith.index_cast %i : index to i32
    tensor.yield %row : i32
  } : tensor<2x3xi32> to tensor<4x4xi32>
  return %r : tensor<4x4xi32>
}

func.func @gather_scatter(%t: tensor<4x3xf32>, %x: f32) -> tensor<4x3xf32> {
  %from = arith.constant dense<[[3], [1]]> : tensor<2x1xindex>
  %to = arith.constant dense<[[0], [2]]> : tensor<2x1xi32>
  %rows = tensor.gather %t[%from] gather_dims([0]) : (tensor<4x3xf32>, tensor<2x1xindex>) -> tensor<2x3xf32>
  %blank = tensor.splat %x : tensor<4x3xf32>
  %r = tensor.scatter %rows into %blank[%to] scatter_dims([0]) unique
    : (tensor<2x3xf32>, tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<4x3xf32>
  return %r : tensor<4x3xf32>
}

func.func @reshapes(%t: tensor<4x4xi32>) -> (tensor<4xf32>, tensor<?x?xi32>) {
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %corner = tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : tensor<4x4xi32> to tensor<2x2xi32>
  %flat = tensor.collapse_shape %corner [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %bits = tensor.bitcast %flat : tensor<4xi32> to tensor<4xf32>
  %shape = tensor.from_elements %c2, %c8 : tensor<2xindex>
  %wide = tensor.reshape %t(%shape) : (tensor<4x4xi32>, tensor<2xindex>) -> tensor<?x?xi32>
  return %bits, %wide : tensor<4xf32>, tensor<?x?xi32>
}

func.func private @either(%c: i1, %a: tensor<*xi32>, %b: tensor<*xi32>) -> tensor<*xi32> {
  %r = arith.select %c, %a, %b : tensor<*xi32>
  return %r : tensor<*xi32>
}

func.func @unranked(%c: i1, %x: tensor<2x3xi32>, %y: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %a = tensor.cast %x : tensor<2x3xi32> to tensor<*xi32>
  %b = tensor.cast %y : tensor<2x3xi32> to tensor<*xi32>
  %any = call @either(%c, %a, %b) : (i1, tensor<*xi32>, tensor<*xi32>) -> tensor<*xi32>
  %r = tensor.cast %any : tensor<*xi32> to tensor<2x3xi32>
  return %r : tensor<2x3xi32>
}
