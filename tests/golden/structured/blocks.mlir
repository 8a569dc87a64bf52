func.func @blocks(%x: tensor<7x10xf32>, %packed: tensor<3x4x2x4xf32>, %padding: f32) -> (tensor<3x4x2x4xf32>, tensor<7x10xf32>) {
  %p = linalg.pack %x padding_value(%padding : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1]
      inner_tiles = [2, 4] into %packed : tensor<7x10xf32> -> tensor<3x4x2x4xf32>
  %u = linalg.unpack %packed outer_dims_perm = [1, 0] inner_dims_pos = [0, 1]
      inner_tiles = [2, 4] into %x : tensor<3x4x2x4xf32> -> tensor<7x10xf32>
  return %p, %u : tensor<3x4x2x4xf32>, tensor<7x10xf32>
}
