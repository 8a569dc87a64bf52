!cube = tensor<4x3x5xi32>

func.func @units(%t: !cube, %row: tensor<2xi32>) -> (tensor<2x1x3xi32>, !cube) {
  %part = tensor.extract_slice %t[1, 2, 1] [2, 1, 3] [1, 1, 1] : !cube to tensor<2x3xi32>
  %wide = tensor.expand_shape %part [[0, 1], [2]] output_shape [2, 1, 3] : tensor<2x3xi32> into tensor<2x1x3xi32>
  %column = tensor.expand_shape %row [[0, 1]] output_shape [2, 1] : tensor<2xi32> into tensor<2x1xi32>
  %r = tensor.insert_slice %column into %t[1, 0, 2] [1, 2, 1] [1, 1, 1] : tensor<2x1xi32> into !cube
  return %wide, %r : tensor<2x1x3xi32>, !cube
}

func.func @expansions(%t: !cube, %row: tensor<3xi32>, %e: tensor<1x3xi32>) -> (tensor<2xi32>, tensor<1x3xi32>, !cube) {
  %wide = tensor.insert_slice %row into %e[0, 0] [1, 3] [1, 1] : tensor<3xi32> into tensor<1x3xi32>
  %tail = tensor.extract_slice %wide[0, 1] [1, 2] [1, 1] : tensor<1x3xi32> to tensor<2xi32>
  %part = tensor.extract_slice %t[1, 2, 1] [1, 1, 3] [1, 1, 1] : !cube to tensor<3xi32>
  %again = tensor.insert_slice %part into %e[0, 0] [1, 3] [1, 1] : tensor<3xi32> into tensor<1x3xi32>
  %r = tensor.insert_slice %wide into %t[1, 0, 2] [1, 1, 3] [1, 1, 1] : tensor<1x3xi32> into !cube
  return %tail, %again, %r : tensor<2xi32>, tensor<1x3xi32>, !cube
}

func.func @relayouts(%t: tensor<4x6x5xi32>, %packed: tensor<2x5x2x3x2xi32>) -> (tensor<2x5x2x3x2xi32>, tensor<4x6x5xi32>) {
  %e0 = tensor.empty() : tensor<6x5x4xi32>
  %e1 = tensor.empty() : tensor<2x2x5x2x3xi32>
  %e2 = tensor.empty() : tensor<2x5x2x3x2xi32>
  %a = linalg.transpose ins(%t : tensor<4x6x5xi32>) outs(%e0 : tensor<6x5x4xi32>) permutation = [1, 2, 0]
  %b = linalg.pack %a outer_dims_perm = [2, 0, 1] inner_dims_pos = [2, 0] inner_tiles = [2, 3] into %e1 : tensor<6x5x4xi32> -> tensor<2x2x5x2x3xi32>
  %c = linalg.transpose ins(%b : tensor<2x2x5x2x3xi32>) outs(%e2 : tensor<2x5x2x3x2xi32>) permutation = [1, 2, 0, 4, 3]
  %d = linalg.transpose ins(%packed : tensor<2x5x2x3x2xi32>) outs(%e1 : tensor<2x2x5x2x3xi32>) permutation = [2, 0, 1, 4, 3]
  %f = linalg.unpack %d outer_dims_perm = [2, 0, 1] inner_dims_pos = [2, 0] inner_tiles = [2, 3] into %e0 : tensor<2x2x5x2x3xi32> -> tensor<6x5x4xi32>
  %g = linalg.transpose ins(%f : tensor<6x5x4xi32>) outs(%t : tensor<4x6x5xi32>) permutation = [2, 0, 1]
  return %c, %g : tensor<2x5x2x3x2xi32>, tensor<4x6x5xi32>
}

func.func @pads(%t: tensor<2x3xi32>, %x: i32, %into: !cube) -> (vector<3x4xi32>, tensor<2x3xi32>, !cube) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %padded = tensor.pad %t low[0, 0] high[1, 1] { ^bb0(%i: index, %j: index): tensor.yield %x : i32 } : tensor<2x3xi32> to tensor<3x4xi32>
  %read = vector.transfer_read %padded[%c0, %c0], %zero {in_bounds = [true, true]} : tensor<3x4xi32>, vector<3x4xi32>
  %twice = arith.addi %read, %read : vector<3x4xi32>
  %written = vector.transfer_write %twice, %padded[%c0, %c0] {in_bounds = [true, true]} : vector<3x4xi32>, tensor<3x4xi32>
  %trimmed = tensor.extract_slice %written[0, 0] [2, 3] [1, 1] : tensor<3x4xi32> to tensor<2x3xi32>
  %r = tensor.insert_slice %padded into %into[2, 0, 1] [1, 3, 4] [1, 1, 1] : tensor<3x4xi32> into !cube
  return %read, %trimmed, %r : vector<3x4xi32>, tensor<2x3xi32>, !cube
}

func.func @accesses(%m: memref<4x6xi32>) -> vector<2xi32> {
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %flat = memref.collapse_shape %m [[0, 1]] : memref<4x6xi32> into memref<24xi32>
  %other = memref.expand_shape %flat [[0, 1]] output_shape [2, 12] : memref<24xi32> into memref<2x12xi32>
  %x = memref.load %other[%c1, %c9] : memref<2x12xi32>
  %view = memref.subview %m[1, 2] [2, 3] [2, 1] : memref<4x6xi32> to memref<2x3xi32, strided<[12, 1], offset: 8>>
  memref.store %x, %view[%c1, %c1] : memref<2x3xi32, strided<[12, 1], offset: 8>>
  %r = vector.load %view[%c1, %c1] : memref<2x3xi32, strided<[12, 1], offset: 8>>, vector<2xi32>
  return %r : vector<2xi32>
}

func.func @views(%m: memref<4x6xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c3 = arith.constant 3 : index
  %split = memref.expand_shape %m [[0], [1, 2]] output_shape [4, 2, 3] : memref<4x6xi32> into memref<4x2x3xi32>
  %tall = memref.collapse_shape %split [[0, 1], [2]] : memref<4x2x3xi32> into memref<8x3xi32>
  %view = memref.subview %tall[%c1, 1] [3, 1] [2, 1] : memref<8x3xi32> to memref<3xi32, strided<[6], offset: ?>>
  linalg.fill ins(%x : i32) outs(%view : memref<3xi32, strided<[6], offset: ?>>)
  %shape = memref.alloca() : memref<2xindex>
  memref.store %c3, %shape[%c0] : memref<2xindex>
  memref.store %c8, %shape[%c1] : memref<2xindex>
  %wide = memref.reshape %m(%shape) : (memref<4x6xi32>, memref<2xindex>) -> memref<?x?xi32>
  memref.store %x, %wide[%c1, %c1] : memref<?x?xi32>
  return
}

func.func @sinking(%m: memref<8xi32>, %a: vector<2x3xi32>, %b: vector<2xi32>, %c: vector<3xi32>) -> (vector<3x2xi32>, vector<3xi32>) {
  %c1 = arith.constant 1 : index
  %sevens = arith.constant dense<7> : vector<3x2xi32>
  %turned = vector.transpose %a, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  %more = arith.addi %turned, %sevens : vector<3x2xi32>
  %loaded = vector.load %m[%c1] : memref<8xi32>, vector<3xi32>
  %less = arith.subi %loaded, %c : vector<3xi32>
  %lane = vector.extract %less[2] : i32 from vector<3xi32>
  %one = vector.broadcast %lane : i32 to vector<1xi32>
  vector.store %one, %m[%c1] : memref<8xi32>, vector<1xi32>
  %repeated = vector.broadcast %b : vector<2xi32> to vector<3x2xi32>
  %products = arith.muli %repeated, %more : vector<3x2xi32>
  %sums = vector.multi_reduction <add>, %products, %c [1] : vector<3x2xi32> to vector<3xi32>
  return %more, %sums : vector<3x2xi32>, vector<3xi32>
}

func.func @rows(%m: memref<1x?x?xi32>, %t: tensor<?x2xi32>, %x: i32, %mask: vector<2x2xi1>) -> tensor<?x2xi32> {
  %c0 = arith.constant 0 : index
  %read = vector.transfer_read %m[%c0, %c0, %c0], %x {in_bounds = [true, false, false]} : memref<1x?x?xi32>, vector<1x2x2xi32>
  %square = vector.shape_cast %read : vector<1x2x2xi32> to vector<2x2xi32>
  %r = vector.transfer_write %square, %t[%c0, %c0], %mask {in_bounds = [false, true]} : vector<2x2xi32>, tensor<?x2xi32>
  return %r : tensor<?x2xi32>
}

func.func @scans(%a: vector<2x3xi32>, %start: vector<2xi32>, %only: vector<i32>) -> (vector<2x3xi32>, vector<2xi32>, vector<i32>, vector<2x2xi32>) {
  %sums, %last = vector.scan <add>, %a, %start {inclusive = false, reduction_dim = 1 : i64} : vector<2x3xi32>, vector<2xi32>
  %products, %total = vector.scan <mul>, %start, %only {inclusive = true, reduction_dim = 0 : i64} : vector<2xi32>, vector<i32>
  %lanes:6 = vector.to_elements %a : vector<2x3xi32>
  %picked = vector.from_elements %lanes#5, %lanes#0, %lanes#3, %lanes#1 : vector<2x2xi32>
  return %sums, %products, %total, %picked : vector<2x3xi32>, vector<2xi32>, vector<i32>, vector<2x2xi32>
}

func.func @leading(%a: vector<1x2x3xi32>, %b: vector<3x2xi32>, %c: vector<1x2x2xi32>, %x: i32) -> vector<2x1x2xi32> {
  %part = vector.extract_strided_slice %a {offsets = [0, 1, 1], sizes = [1, 1, 2], strides = [1, 1, 1]} : vector<1x2x3xi32> to vector<1x1x2xi32>
  %start = vector.insert_strided_slice %part, %c {offsets = [0, 1, 0], strides = [1, 1, 1]} : vector<1x1x2xi32> into vector<1x2x2xi32>
  %marked = vector.insert %x, %start[0, 0, 1] : i32 into vector<1x2x2xi32>
  %r = vector.contract {iterator_types = ["parallel", "parallel", "parallel", "reduction"], kind = #vector.kind<xor>, indexing_maps = [
      affine_map<(i, l, j, k) -> (l, i, k)>, affine_map<(i, l, j, k) -> (k, j)>, affine_map<(i, l, j, k) -> (l, i, j)>]}
      %a, %b, %marked : vector<1x2x3xi32>, vector<3x2xi32> into vector<1x2x2xi32>
  %turned = vector.transpose %r, [2, 0, 1] : vector<1x2x2xi32> to vector<2x1x2xi32>
  return %turned : vector<2x1x2xi32>
}

func.func @lanes(%t: tensor<?xi32>, %mask: vector<2xi1>, %x: i32) -> (vector<2xi32>, i32) {
  %c0 = arith.constant 0 : index
  %read = vector.transfer_read %t[%c0], %x, %mask : tensor<?xi32>, vector<2xi32>
  %long = vector.transfer_read %t[%c0], %x : tensor<?xi32>, vector<[4]xi32>
  %halves = vector.shape_cast %long : vector<[4]xi32> to vector<2x[2]xi32>
  %first = vector.extract %halves[0, 1] : i32 from vector<2x[2]xi32>
  return %read, %first : vector<2xi32>, i32
}

func.func @copies(%from: memref<3xi32>, %to: memref<3xi32>, %row: tensor<3xi32>, %t: !cube) -> !cube {
  memref.copy %from, %to : memref<3xi32> to memref<3xi32>
  %r = tensor.insert_slice %row into %t[1, 2, 0] [1, 1, 3] [1, 1, 2] : tensor<3xi32> into !cube
  return %r : !cube
}

func.func @loads(%m: memref<1x1xi32>, %row: memref<3xi32>, %x: i32) -> (vector<1x1xi32>, vector<2x3xi32>, vector<1x3xi1>) {
  %c0 = arith.constant 0 : index
  %one = vector.transfer_read %m[%c0, %c0], %x : memref<1x1xi32>, vector<1x1xi32>
  %rows = vector.transfer_read %row[%c0], %x {permutation_map = affine_map<(i) -> (0, i)>, in_bounds = [true, true]} : memref<3xi32>, vector<2x3xi32>
  %mask = vector.constant_mask [1, 2] : vector<1x3xi1>
  return %one, %rows, %mask : vector<1x1xi32>, vector<2x3xi32>, vector<1x3xi1>
}

func.func @masked(%m: memref<1x3xi32>, %lanes: vector<1x3xi32>, %mask: vector<1x3xi1>) {
  %c0 = arith.constant 0 : index
  vector.mask %mask { vector.transfer_write %lanes, %m[%c0, %c0] : vector<1x3xi32>, memref<1x3xi32> } : vector<1x3xi1>
  return
}
