import "./_expect" as expect;

/// Fuses the `linalg.generic` in `body` into the outer loop of the `linalg.add`, once that is tiled.
fn into_tiles(sizes, body) {
    let root = parse(`!t = tensor<8x8xf32>
#all = affine_map<(i, j) -> (i, j)>
func.func @f(%a: !t, %b: !t, %row: tensor<8xf32>, %m: memref<f32>, %x: f32) -> !t {
  ${body}
}`);
    let tiles = root.match_op("linalg.add").tile(sizes);
    root.match_op("linalg.generic").fuse_into(tiles.loops[0]);
}

/// A `linalg.generic` from `input` to `init`, with `ops` ahead of its yield.
fn generic(maps, iterators, input, init, type, ops) {
    `%r = linalg.generic {indexing_maps = [${maps}], iterator_types = ${iterators}} ins(${input} : !t) outs(${init} : ${type}) {
    ^bb0(%in: f32, %out: f32):
      ${ops}
      %next = arith.addf %in, %out : f32
      linalg.yield %next : f32
  } -> ${type}`
}

let two = `["parallel", "parallel"]`;
let add = "%sum = linalg.add ins(%a, %b : !t, !t) outs(%b : !t) -> !t";
let corner = "%c0 = arith.constant 0 : index\n %corner = tensor.extract %sum[%c0, %c0] : !t";
let consumers = [
    generic("#all, #all", two, "%sum", "%a", "!t", "memref.store %in, %m[] : memref<f32>"),
    generic("#all, #all", two, "%sum", "%a", "!t", corner),
    generic("affine_map<(i, j) -> (7 - i, j)>, #all", two, "%sum", "%a", "!t", ""),
    generic("affine_map<(i, j) -> (i, i)>, #all", two, "%sum", "%a", "!t", ""),
    generic("affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>",
        `["parallel", "parallel", "reduction"]`, "%sum", "%sum", "!t", ""),
];
for consumer in consumers {
    expect::refusal(|| into_tiles([4, 4], `${add} ${consumer} return %r : !t`));
}

let amount = parse(`func.func @f(%a: tensor<8xf32>, %x: f32, %n: index) -> tensor<?xf32> {
  %more = scf.for %i = %n to %n step %n iter_args(%sum = %n) -> index { scf.yield %i : index }
  %r = tensor.pad %a low[0] high[%more] {
    ^bb0(%i: index):
      tensor.yield %x : f32
  } : tensor<8xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}`);
expect::refusal(|| amount.match_op("tensor.pad").fuse_into(amount.match_op("scf.for")));

let merged = parse(`func.func @f(%a: tensor<8xf32>, %x: f32, %sum: tensor<f32>) -> (f32, tensor<8xf32>, tensor<f32>) {
  %c0 = arith.constant 0 : index
  %e = linalg.exp ins(%a : tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %early = tensor.extract %e[%c0] : tensor<8xf32>
  %n = linalg.negf ins(%e : tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %same = linalg.fill ins(%x : f32) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %r = linalg.reduce { arith.addf } ins(%same : tensor<8xf32>) outs(%sum : tensor<f32>) dimensions = [0]
  return %early, %n, %r : f32, tensor<8xf32>, tensor<f32>
}`);
expect::refusal(|| merged.match_op("linalg.exp").fuse_into(merged.match_op("linalg.negf")));
expect::refusal(|| merged.match_op("linalg.fill").fuse_into(merged.match_op("linalg.reduce")));

let starts = parse(`func.func @f(%a: tensor<8xf32>, %part: tensor<4xf32>, %x: f32) -> (tensor<8xf32>, tensor<8xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %same = linalg.fill ins(%x : f32) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %r = scf.for %i = %c0 to %c8 step %c4 iter_args(%all = %same) -> tensor<8xf32> {
    %next = tensor.insert_slice %part into %all[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  %soft = linalg.softmax dimension(0) ins(%a : tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %s = linalg.exp ins(%a : tensor<8xf32>) outs(%soft : tensor<8xf32>) -> tensor<8xf32>
  return %r, %s : tensor<8xf32>, tensor<8xf32>
}`);
expect::refusal(|| starts.match_op("linalg.fill").fuse_into(starts.match_op("scf.for")));
let tiles = starts.match_op("linalg.exp").tile([4]);
expect::refusal(|| starts.match_op("linalg.softmax").fuse_into(tiles.loops[0]));

/// Fuses the first op of `body`, on memrefs, into the tiles of its `linalg.exp`.
fn on_memrefs(body) {
    let function = parse(`!m = memref<8xf32>
#all = affine_map<(i) -> (i)>
func.func @f(%a: !m {llvm.noalias}, %b: !m {llvm.noalias}, %c: !m {llvm.noalias}, %d: !m, %e: !m, %x: f32) {
  ${body}
  return
}`).match_function("f");
    let first = function.body[0];
    first.fuse_into(function.match_op("linalg.exp").tile([4]).loops[0]);
}

let exp = "linalg.exp ins(%b : !m) outs(%c : !m)";
let bodies = [
    `linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel"]} outs(%a, %b : !m, !m) {
    ^bb0(%p: f32, %q: f32):
      linalg.yield %x, %x : f32, f32
  }
  ${exp}`,
    `linalg.fill ins(%x : f32) outs(%a : !m) ${exp}`,
    `linalg.copy ins(%d : !m) outs(%e : !m) ${exp}`,
    `linalg.copy ins(%c : !m) outs(%b : !m) ${exp}`,
];
for body in bodies { expect::refusal(|| on_memrefs(body)); }

let partial = parse(`func.func @f(%a: memref<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  linalg.fill ins(%x : f32) outs(%a : memref<8xf32>)
  scf.for %i = %c0 to %c8 step %c4 {
    %half = memref.subview %a[%i] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
    memref.store %x, %half[%c0] : memref<2xf32, strided<[1], offset: ?>>
  }
  return
}`);
expect::refusal(|| partial.match_op("linalg.fill").fuse_into(partial.match_op("scf.for")));

let filled = parse(`func.func @f(%a: memref<8xf32>, %x: f32) {
  %cell = memref.alloca() : memref<f32>
  memref.store %x, %cell[] : memref<f32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %y = memref.load %cell[] : memref<f32>
    memref.store %y, %a[%i] : memref<8xf32>
  }
  return
}`);
expect::refusal(|| filled.match_op("memref.alloca").fuse_into(filled.match_op("scf.for")));

let tapping = parse(`#map = affine_map<(d0, d1) -> (d0 + d1)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#map2 = affine_map<(d0) -> (d0, 0)>
#map3 = affine_map<(d0) -> (d0)>
module {
  func.func @f(%arg0: tensor<10xi32>, %arg1: tensor<8x3xi32>, %arg2: tensor<8xi32>) -> tensor<8xi32> {
    %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<10xi32>) outs(%arg1 : tensor<8x3xi32>) {
    ^bb0(%arg3: i32, %arg4: i32):
      linalg.yield %arg3 : i32
    } -> tensor<8x3xi32>
    %1 = linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel"]} ins(%0 : tensor<8x3xi32>) outs(%arg2 : tensor<8xi32>) {
    ^bb0(%arg3: i32, %arg4: i32):
      %2 = arith.addi %arg3, %arg4 : i32
      linalg.yield %2 : i32
    } -> tensor<8xi32>
    return %1 : tensor<8xi32>
  }
}`).match_op("linalg.generic");
expect::refusal(|| tapping[0].fuse_into(tapping[1]));
