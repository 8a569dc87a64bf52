#id = affine_map<(i) -> (i)>
func.func @inputs(%x: tensor<4xf32>, %unread: tensor<4xf32>, %s: f32) -> tensor<4xf32> {
  %all = linalg.fill ins(%s : f32) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  %r:2 = linalg.generic {indexing_maps = [#id, #id, #id, #id, #id, #id],
      iterator_types = ["parallel"]}
      ins(%x, %x, %unread, %all : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) outs(%x, %unread : tensor<4xf32>, tensor<4xf32>) {
  ^bb0(%a: f32, %b: f32, %c: f32, %d: f32, %o: f32, %p: f32):
    %m = arith.mulf %a, %b : f32
    %v = arith.addf %m, %d : f32
    linalg.yield %v, %m : f32, f32
  } -> (tensor<4xf32>, tensor<4xf32>)
  return %r#0 : tensor<4xf32>
}

func.func @casts(%x: tensor<4xf32>, %out: tensor<?xf32>) -> tensor<?xf32> {
  %open = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  %dead = linalg.exp ins(%open : tensor<?xf32>) outs(%out : tensor<?xf32>) -> tensor<?xf32>
  %r = linalg.negf ins(%open : tensor<?xf32>) outs(%dead : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @copies(%x: tensor<4xf32>, %out: tensor<4xf32>) -> tensor<4xf32> {
  %same = linalg.copy ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  %r = linalg.generic {indexing_maps = [#id, #id],
      iterator_types = ["parallel"]}
      ins(%same : tensor<4xf32>) outs(%out : tensor<4xf32>) {
  ^bb0(%v: f32, %old: f32):
    linalg.yield %v : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @part_of_fill(%out: tensor<4xf32>, %s: f32) -> tensor<2xf32> {
  %all = linalg.fill ins(%s : f32) outs(%out : tensor<4xf32>) -> tensor<4xf32>
  %part = tensor.extract_slice %all[1] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return %part : tensor<2xf32>
}

func.func @no_points(%x: tensor<0xf32>, %start: tensor<f32>) -> tensor<f32> {
  %r = linalg.dot ins(%x, %x : tensor<0xf32>, tensor<0xf32>) outs(%start : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

func.func @round_trip(%x: tensor<4xf32>, %tiles: tensor<2x2xf32>) -> tensor<4xf32> {
  %p = linalg.pack %x inner_dims_pos = [0] inner_tiles = [2] into %tiles : tensor<4xf32> -> tensor<2x2xf32>
  %r = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [2] into %x : tensor<2x2xf32> -> tensor<4xf32>
  return %r : tensor<4xf32>
}
