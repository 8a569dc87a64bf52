import "./_expect" as expect;

let steps = parse(`func.func @f(%n: index, %m: memref<?xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %huge = arith.constant 4611686018427387904 : index
  scf.for %i = %c0 to %n step %c0 { memref.store %x, %m[%i] : memref<?xf32> }
  scf.for %i = %c0 to %n step %huge { memref.store %x, %m[%i] : memref<?xf32> }
  %large = arith.constant 36028797018963968 : index
  scf.for %i = %c0 to %n step %large { memref.store %x, %m[%i] : memref<?xf32> }
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 { affine.store %x, %m[%j] : memref<?xf32> }
  }
  affine.for %i = 0 to 0 {
    affine.for %j = 0 to 8 { affine.store %x, %m[%j] : memref<?xf32> }
  }
  return
}`);
let counted = steps.match_op("scf.for");
let nest = steps.match_op("affine.for");
expect::refusal(|| counted[0].unroll(2));
expect::refusal(|| counted[1].unroll(4));
expect::refusal(|| counted[2].unroll(256));
expect::refusal(|| nest[0].specialize([4]));
expect::refusal(|| nest[0].tile([2], #{fuse: true}));
expect::refusal(|| nest[0].fuse_sibling(nest[1]));
expect::refusal(|| handle([nest[2], nest[3]]).unroll());
expect::refusal(|| nest.outline("part"));

let sums = parse(`func.func @f(%x: f32) -> f32 {
  %r = affine.for %i = 0 to 4 iter_args(%a = %x) -> f32 {
    %s = affine.for %j = 0 to 4 iter_args(%b = %x) -> f32 {
      %t = arith.addf %a, %b : f32
      affine.yield %t : f32
    }
    affine.yield %s : f32
  }
  %later = affine.for %i = 0 to 4 iter_args(%a = %r) -> f32 {
    %t = arith.negf %a : f32
    affine.yield %t : f32
  }
  return %later : f32
}`).match_op("affine.for");
expect::refusal(|| sums[0].interchange([1, 0]));
expect::refusal(|| sums[0].fuse_sibling(sums[2]));

let cell = parse(`func.func @f(%a: memref<f32>, %on: memref<8xi1> {llvm.noalias}, %x: f32) {
  affine.for %i = 0 to 1 {
    %is_on = affine.load %on[%i] : memref<8xi1>
    scf.if %is_on { affine.store %x, %a[] : memref<f32> }
  }
  return
}`);
expect::refusal(|| cell.match_op("affine.for").super_vectorize([4]));

let transfer = parse(`func.func private @wait(%tags: memref<4xi32>, %i: index) {
  affine.dma_wait %tags[symbol(%i)], %i : memref<4xi32>
  return
}
func.func @f(%tags: memref<4xi32>, %n: index) {
  scf.for %i = %n to %n step %n { func.call @wait(%tags, %i) : (memref<4xi32>, index) -> () }
  return
}`);
expect::refusal(|| transfer.match_op("func.call").inline());

let unusual = parse(`func.func @f(%m: memref<8xf32>) -> f32 {
  %r = affine.parallel (%i) = (0) to (8) reduce ("assign") -> f32 {
    %v = affine.load %m[%i] : memref<8xf32>
    affine.yield %v : f32
  }
  return %r : f32
}`);
expect::refusal(|| unusual.match_op("affine.parallel").unroll(2));

let functions = parse(`func.func private @kept(%x: f32) attributes {no_inline} { return }
func.func private @unknown(f32)
func.func @f(%x: f32) -> ((f32) -> ()) {
  call @kept(%x) : (f32) -> ()
  %value = constant @kept : (f32) -> ()
  return %value : (f32) -> ()
}`);
expect::refusal(|| functions.match_op("func.call").inline());
expect::refusal(|| functions.match_op("func.call").reorder_signature([0], []));
expect::refusal(|| functions.match_function("kept").reorder_signature([0], []));

let shifting = parse(`module {
  func.func @f() -> index {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c1_i32 = arith.constant 1 : i32
    %cst = arith.constant dense<[1, 2, 3, 0, 99, 99, 99, 99, 99, 99]> : tensor<10xi32>
    %0 = scf.while (%arg0 = %c0) : (index) -> index {
      %1 = tensor.extract %cst[%arg0] : tensor<10xi32>
      %2 = arith.shli %c1_i32, %1 : i32
      %3 = arith.cmpi ne, %2, %c1_i32 : i32
      scf.condition(%3) %arg0 : index
    } do {
    ^bb0(%arg0: index):
      %1 = arith.addi %arg0, %c1 : index
      scf.yield %1 : index
    }
    return %0 : index
  }
}`);
expect::refusal(|| shifting.match_op("scf.while").skip_ahead(8));

let feeding = parse(`func.func @f(%x: i32) -> (i32, i32) {
  %r:2 = affine.for %i = 0 to 20 iter_args(%a = %x, %b = %x) -> (i32, i32) {
    %next_a = arith.addi %a, %b : i32
    %next_b = arith.addi %b, %a : i32
    affine.yield %next_a, %next_b : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}`);
expect::refusal(|| feeding.match_op("affine.for").super_vectorize([8]));
