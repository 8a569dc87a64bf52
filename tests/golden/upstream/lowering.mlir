#matmul = {indexing_maps = [affine_map<(i, j, k) -> (k, i)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (j, i)>],
           iterator_types = ["parallel", "parallel", "reduction"]}
!square = vector<2x2xi32>

func.func @steps(%a: vector<2x2xi8>, %b: vector<2x2xi8>, %c: !square) -> !square {
  %wide = arith.extsi %a : vector<2x2xi8> to !square
  %other = arith.extsi %b : vector<2x2xi8> to !square
  %r = vector.contract #matmul %wide, %other, %c : !square, !square into !square
  return %r : !square
}

func.func @dots(%a: !square, %b: !square, %c: vector<2xi32>) -> vector<2xi32> {
  %turned = vector.transpose %a, [1, 0] : !square to !square
  %products = arith.muli %turned, %b : !square
  %r = vector.multi_reduction <add>, %products, %c [0] : !square to vector<2xi32>
  return %r : vector<2xi32>
}

func.func @lanewise(%a: !square, %c: vector<2xi32>, %n: index) -> vector<2xi32> {
  %mask = vector.create_mask %n, %n : vector<2x2xi1>
  %r = vector.mask %mask { vector.multi_reduction <maxsi>, %a, %c [1] : !square to vector<2xi32> } : vector<2x2xi1> -> vector<2xi32>
  return %r : vector<2xi32>
}

func.func @shapes(%a: vector<2x1xi32>, %b: vector<2xi32>) -> (vector<4xi32>, vector<2x4xi16>, vector<4xi32>, vector<2x2xi1>) {
  %wide = vector.broadcast %a : vector<2x1xi32> to !square
  %flat = vector.shape_cast %wide : !square to vector<4xi32>
  %halves = vector.bitcast %wide : !square to vector<2x4xi16>
  %twice = vector.interleave %b, %b : vector<2xi32> -> vector<4xi32>
  %corner = vector.constant_mask [1, 2] : vector<2x2xi1>
  return %flat, %halves, %twice, %corner : vector<4xi32>, vector<2x4xi16>, vector<4xi32>, vector<2x2xi1>
}

func.func @pointwise(%a: vector<1x2xi32>, %b: vector<2xi32>, %x: i32) -> (vector<1x2xi32>, !square, vector<2xi32>) {
  %sum = arith.addi %a, %a : vector<1x2xi32>
  %rows = vector.broadcast %b : vector<2xi32> to !square
  %columns = vector.transpose %rows, [1, 0] : !square to !square
  %outer = arith.muli %columns, %rows : !square
  %all = vector.broadcast %x : i32 to vector<2xi32>
  %doubled = arith.addi %all, %all : vector<2xi32>
  return %sum, %outer, %doubled : vector<1x2xi32>, !square, vector<2xi32>
}

func.func @transfers(%x: memref<1x3x2xi32>, %y: memref<?xi32>, %mask: vector<2xi1>, %pad: i32) -> (vector<2x3xi32>, vector<2xi32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %turned = vector.transfer_read %x[%c0, %c0, %c0], %pad {in_bounds = [true, true], permutation_map = affine_map<(b, i, j) -> (j, i)>}
      : memref<1x3x2xi32>, vector<2x3xi32>
  %row = vector.transfer_read %x[%c0, %c2, %c0], %pad, %mask {in_bounds = [true]} : memref<1x3x2xi32>, vector<2xi32>
  vector.transfer_write %row, %y[%c2] : vector<2xi32>, memref<?xi32>
  return %turned, %row : vector<2x3xi32>, vector<2xi32>
}

func.func @slices(%x: tensor<15xi32>, %blocks: tensor<2x4xi32>, %pad: i32) -> (tensor<2x4xi32>, tensor<6xi32>) {
  %rows = tensor.expand_shape %x [[0, 1]] output_shape [3, 5] : tensor<15xi32> into tensor<3x5xi32>
  %run = tensor.extract_slice %rows[1, 0] [1, 5] [1, 1] : tensor<3x5xi32> to tensor<1x5xi32>
  %row = tensor.collapse_shape %run [[0, 1]] : tensor<1x5xi32> into tensor<5xi32>
  %padded = tensor.pad %row low[0] high[3] {
  ^bb0(%i: index):
    tensor.yield %pad : i32
  } : tensor<5xi32> to tensor<8xi32>
  %packed = linalg.pack %padded inner_dims_pos = [0] inner_tiles = [4] into %blocks : tensor<8xi32> -> tensor<2x4xi32>
  %all = linalg.unpack %blocks inner_dims_pos = [0] inner_tiles = [4] into %padded : tensor<2x4xi32> -> tensor<8xi32>
  %start = tensor.extract_slice %all[0] [6] [1] : tensor<8xi32> to tensor<6xi32>
  return %packed, %start : tensor<2x4xi32>, tensor<6xi32>
}

func.func @biased(%a: tensor<2x2xi32>, %bias: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %zeros = arith.constant dense<0> : tensor<2x2xi32>
  %product = linalg.matmul ins(%a, %a : tensor<2x2xi32>, tensor<2x2xi32>) outs(%zeros : tensor<2x2xi32>) -> tensor<2x2xi32>
  %r = linalg.add ins(%bias, %product : tensor<2x2xi32>, tensor<2x2xi32>) outs(%a : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}
