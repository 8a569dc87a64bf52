import "./_expect" as expect;

let plain = parse(`func.func @f(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %n: index) -> (tensor<?x?xf32>, index) {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%a : tensor<?x?xf32>) -> tensor<?x?xf32>
  %c0 = arith.constant 0 : index
  %late = tensor.dim %r, %c0 : tensor<?x?xf32>
  %reversed = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j floordiv 2)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} ins(%r : tensor<?x?xf32>) outs(%b : tensor<?x?xf32>) {
    ^bb0(%x: f32, %y: f32):
      linalg.yield %x : f32
  } -> tensor<?x?xf32>
  return %reversed, %late : tensor<?x?xf32>, index
}`);
let product = plain.match_op("linalg.matmul");
let size = plain.match_op("tensor.dim");
expect::refusal(|| product.tile([size.result]));
expect::refusal(|| product.split(0, #{multiple: 0}));
expect::refusal(|| product.pad([-1, 0, 0]));
expect::refusal(|| product.continuous_tile_sizes(3, 8));
expect::refusal(|| handle([product, size]).continuous_tile_sizes(0, 8));
expect::refusal(|| product.transpose_pack());
expect::refusal(|| product.lower_unpack());
expect::refusal(|| plain.match_op("linalg.generic").pad([0, 4]));
expect::refusal(|| size.allocate());

let counting = parse(`func.func @f(%a: tensor<?x?xindex>, %n: index) -> tensor<?x?xindex> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%a : tensor<?x?xindex>) {
    ^bb0(%x: index):
      %i = linalg.index 0 : index
      linalg.yield %i : index
  } -> tensor<?x?xindex>
  return %r : tensor<?x?xindex>
}`).match_op("linalg.generic");
expect::refusal(|| counting.pack([counting.function.arguments[1], 0]));
expect::refusal(|| counting.flatten());

let sums = parse(`func.func @f(%a: tensor<8xi8>, %b: tensor<16xi8>, %sum: tensor<i32>) -> tensor<i32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i floordiv 2)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
      iterator_types = ["reduction"]} ins(%a, %b : tensor<8xi8>, tensor<16xi8>) outs(%sum : tensor<i32>) {
    ^bb0(%x: i8, %y: i8, %old: i32):
      %wide = arith.extsi %x : i8 to i32
      %other = arith.extsi %y : i8 to i32
      %term = arith.muli %wide, %other : i32
      %new = arith.addi %old, %term : i32
      linalg.yield %new : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}`).match_op("linalg.generic");
expect::refusal(|| sums.split_reduction([4]));
expect::refusal(|| sums.make_unsigned(1));

let extremes = parse(`!huge = tensor<9223372036854775807xf32>
!rows = tensor<8xvector<2xf32>>
func.func @f(%a: !huge, %b: !rows, %c: tensor<2x4xvector<2xf32>>, %i: tensor<4xi32>) {
  %0 = linalg.copy ins(%a : !huge) outs(%a : !huge) -> !huge
  %1 = linalg.copy ins(%b : !rows) outs(%b : !rows) -> !rows
  %2 = linalg.pack %b inner_dims_pos = [0] inner_tiles = [4] into %c : !rows -> tensor<2x4xvector<2xf32>>
  %3 = linalg.softmax dimension(0) ins(%i : tensor<4xi32>) outs(%i : tensor<4xi32>) -> tensor<4xi32>
  return
}`);
expect::refusal(|| extremes.match_op("linalg.copy")[0].pad([2]));
expect::refusal(|| extremes.match_op("linalg.copy")[1].pad([3]));
expect::refusal(|| extremes.match_op("linalg.pack").lower_pack());
expect::refusal(|| extremes.match_op("linalg.pack").transpose_pack());
expect::refusal(|| extremes.match_op("linalg.softmax").decompose());

let layouts = parse(`!plain = tensor<3x3x3x3x3x3x3x3x3xi8>
!packed = tensor<2x2x2x2x2x2x2x2x2x2x2x2x2x2x2x2x2x2xi8>
func.func @f(%a: !packed, %b: !plain, %c: tensor<8xi8>, %d: tensor<2x4xi8>, %w: tensor<2x3x3x5xi32>, %t: tensor<6x6x5x2xi32>) {
  %0 = linalg.unpack %a inner_dims_pos = [0, 1, 2, 3, 4, 5, 6, 7, 8] inner_tiles = [2, 2, 2, 2, 2, 2, 2, 2, 2]
    into %b : !packed -> !plain
  %1 = linalg.pack %c inner_dims_pos = [0] inner_tiles = [4] into %d : tensor<8xi8> -> tensor<2x4xi8>
  %2 = linalg.copy ins(%d : tensor<2x4xi8>) outs(%1 : tensor<2x4xi8>) -> tensor<2x4xi8>
  %3 = linalg.winograd_filter_transform fmr(F_4_3) ins(%w : tensor<2x3x3x5xi32>) outs(%t : tensor<6x6x5x2xi32>) -> tensor<6x6x5x2xi32>
  return
}`);
expect::refusal(|| layouts.match_op("linalg.unpack").decompose());
expect::refusal(|| layouts.match_op("linalg.pack").transpose_pack());
expect::refusal(|| layouts.match_op("linalg.winograd_filter_transform").decompose());

let border = parse(`func.func @f(%a: tensor<4xindex>, %n: index) -> tensor<?xindex> {
  %r = tensor.pad %a low[0] high[2] {
    ^bb0(%i: index):
      %share = arith.divui %n, %i : index
      tensor.yield %share : index
  } : tensor<4xindex> to tensor<6xindex>
  %any = tensor.cast %r : tensor<6xindex> to tensor<?xindex>
  return %any : tensor<?xindex>
}`);
expect::refusal(|| border.match_op("tensor.pad").into_destination_style());
expect::refusal(|| border.match_op("tensor.pad").allocate());
expect::refusal(|| border.match_op("tensor.cast").allocate());

let buffers = parse(`!tiled = memref<8xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>
func.func @f(%a: !tiled, %b: memref<8xf32>, %c: memref<8xf32>, %on: memref<8xi1>) {
  linalg.copy ins(%a : !tiled) outs(%b : memref<8xf32>)
  linalg.map ins(%on : memref<8xi1>) outs(%b : memref<8xf32>) (%first: i1, %old: f32) {
    %from = arith.select %first, %b, %c : memref<8xf32>
    %c0 = arith.constant 0 : index
    %x = memref.load %from[%c0] : memref<8xf32>
    linalg.yield %x : f32
  }
  return
}`);
expect::refusal(|| buffers.match_op("linalg.copy").masked_vectorize([4]));
expect::refusal(|| buffers.match_op("linalg.map").masked_vectorize([4]));

let nests = parse(`func.func @f(%a: tensor<?xf32>, %x: f32, %n: index, %on: i1, %counts: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.if %on {
      %0 = linalg.fill ins(%x : f32) outs(%a : tensor<?xf32>) -> tensor<?xf32>
    }
  }
  scf.for %i = %c0 to %n step %c1 {
    %count = memref.load %counts[%i] : memref<?xindex>
    scf.for %j = %c0 to %count step %c1 {
      %1 = linalg.fill ins(%x : f32) outs(%a : tensor<?xf32>) -> tensor<?xf32>
    }
  }
  scf.for %i = %c0 to %n step %c1 {
    %part = tensor.empty(%i) : tensor<?xf32>
    %2 = linalg.fill ins(%x : f32) outs(%part : tensor<?xf32>) -> tensor<?xf32>
  }
  return
}`);
let fills = nests.match_op("linalg.fill");
let outer = nests.match_op("scf.for", |level| level.enclosing_loops.is_empty);
for at in 0..3 { expect::refusal(|| fills[at].precompute(outer[at])); }
expect::refusal(|| fills[0].precompute(outer[1]));
expect::refusal(|| fills[0].precompute(outer));
expect::refusal(|| nests.match_op("memref.load").precompute(outer[1]));
expect::refusal(|| nests.match_op("tensor.empty").precompute(outer[2]));

let sharing = parse(`func.func @f(%t: tensor<8xi32>, %x: i32) -> tensor<8xi32> {
  %0 = linalg.fill ins(%x : i32) outs(%t : tensor<8xi32>) -> tensor<8xi32>
  return %0 : tensor<8xi32>
}`);
sharing.match_op("linalg.fill").tile_parallel([4]);
let part = sharing.match_op("tensor.extract_slice")[0];
expect::refusal(|| part.pin(part.operands[0]));
