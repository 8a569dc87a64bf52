func.func @packed(%x: tensor<?x6xi32>, %rows: tensor<?x6xi32>, %zero: i32) -> tensor<?x6x2xi32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?x6xi32>
  %pairs = affine.apply affine_map<()[n] -> (n ceildiv 2)>()[%n]
  %out = tensor.empty(%pairs) : tensor<?x6x2xi32>
  %sum = linalg.add ins(%x, %x : tensor<?x6xi32>, tensor<?x6xi32>) outs(%rows : tensor<?x6xi32>) -> tensor<?x6xi32>
  %r = linalg.pack %sum padding_value(%zero : i32) inner_dims_pos = [0] inner_tiles = [2]
      into %out : tensor<?x6xi32> -> tensor<?x6x2xi32>
  return %r : tensor<?x6x2xi32>
}

func.func @unpacked(%x: tensor<5x3x4xi32>, %out: tensor<18x3xi32>) -> tensor<18x3xi32> {
  %sum = linalg.add ins(%x, %x : tensor<5x3x4xi32>, tensor<5x3x4xi32>) outs(%x : tensor<5x3x4xi32>) -> tensor<5x3x4xi32>
  %r = linalg.unpack %sum inner_dims_pos = [0] inner_tiles = [4] into %out : tensor<5x3x4xi32> -> tensor<18x3xi32>
  return %r : tensor<18x3xi32>
}
