import "./_expect" as expect;

let nests = parse(`func.func @f(%n: index, %a: memref<9x9xi32> {llvm.noalias}, %x: memref<?xi32> {llvm.noalias}, %v: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  affine.for %rows = 1 to 8 {
    affine.for %strided = affine_map<(i) -> (i)>(%rows) to 8 step 2 {
      affine.store %v, %a[%rows, %strided] : memref<9x9xi32> loc("corner")
    }
  }
  scf.for %root = %c0 to %n step %c1 {
    %square = arith.muli %root, %root : index
    scf.for %curved = %c0 to %square step %c1 { memref.store %v, %a[%root, %curved] : memref<9x9xi32> }
  }
  affine.for %cycle = 1 to 8 {
    %last = affine.load %x[%cycle - 1] : memref<?xi32>
    affine.store %last, %a[0, %cycle] : memref<9x9xi32>
    %own = affine.load %a[0, %cycle] : memref<9x9xi32>
    affine.store %own, %x[%cycle] : memref<?xi32>
  }
  affine.for %fill = 0 to %n { affine.store %v, %x[%fill] : memref<?xi32> }
  affine.for %ahead = 0 to %n {
    %next = affine.load %x[%ahead + 2] : memref<?xi32>
    affine.store %next, %x[%ahead] : memref<?xi32>
  }
  affine.for %mirror = 0 to %n { affine.store %v, %x[symbol(%n) - %mirror] : memref<?xi32> }
  affine.store %v, %x[0] : memref<?xi32>
  affine.for %outer = 0 to 8 {
    affine.store %v, %x[%outer] : memref<?xi32>
    %shared = affine.load %a[%outer, 0] : memref<9x9xi32>
    affine.for %across = 0 to 8 { affine.store %shared, %a[%across, %outer] : memref<9x9xi32> loc("column") }
  }
  affine.for %far = 0 to 4611686018427387904 {
    affine.for %farther = 0 to affine_map<(i) -> (i)>(%far) { }
  }
  return
}`);
let at = |name| nests.named(name)[0];
expect::refusal(|| at.call("rows").interchange([1, 0]));
expect::refusal(|| at.call("rows").unroll_and_jam(2));
expect::refusal(|| at.call("root").interchange([1, 0]));
expect::refusal(|| at.call("outer").tile([2, 2]));
expect::refusal(|| at.call("far").interchange([1, 0]));
expect::refusal(|| at.call("cycle").fission());
expect::refusal(|| at.call("fill").fission());
expect::refusal(|| at.call("fill").fission(at.call("last")));
expect::refusal(|| at.call("cycle").reverse());
expect::refusal(|| at.call("ahead").specialize_distance(8));
expect::refusal(|| at.call("rows").skew(at.call("strided"), 1));
expect::refusal(|| at.call("fill").fuse_sibling(at.call("ahead"), 1));
expect::refusal(|| at.call("ahead").fuse_sibling(at.call("mirror")));
expect::refusal(|| at.call("mirror").fuse_sibling(at.call("outer")));
expect::refusal(|| at.call("last").enclose(0));
expect::refusal(|| parse(`memref.global @kept : memref<4xi32> = dense<3>`).match_op("memref.global").enclose(0));
expect::refusal(|| parse(`func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  %r = scf.forall (%i) in (1) shared_outs(%o = %x) -> tensor<4xf32> {
    scf.forall.in_parallel { tensor.parallel_insert_slice %x into %o[0] [4] [1] : tensor<4xf32> into tensor<4xf32> }
  }
  return %r : tensor<4xf32>
}`).match_op("tensor.parallel_insert_slice").enclose(0));
expect::refusal(|| at.call("fill").split(0, #{multiple: 0}));
expect::refusal(|| at.call("fill").split(0, #{after: at.call("last").operands[1]}));
expect::refusal(|| at.call("fill").separate());
expect::refusal(|| at.call("strided").separate());
expect::refusal(|| at.call("fill").align(16));
expect::refusal(|| at.call("column").align(16));
expect::refusal(|| at.call("fill").expand(at.call("ahead")));
expect::refusal(|| at.call("across").expand());
expect::refusal(|| at.call("corner").promote(#{above: at.call("rows")}));
expect::refusal(|| at.call("column").promote(#{above: at.call("outer"), order: [0]}));

let carrying = parse(`func.func @f(%x: memref<9xi32>, %v: i32) {
  %a = affine.for %i = 0 to 8 iter_args(%held = %v) -> i32 {
    affine.store %held, %x[%i] : memref<9xi32>
    affine.yield %held : i32
  }
  affine.for %i = 0 to 8 { affine.store %v, %x[%i] : memref<9xi32> }
  affine.for %i = 0 to 8 step 2 { affine.store %v, %x[%i] : memref<9xi32> }
  return
}`).match_op("affine.for");
expect::refusal(|| carrying[0].fuse_sibling(carrying[1]));
expect::refusal(|| carrying[0].fuse_sibling(carrying[2]));
expect::refusal(|| carrying[1].fuse_sibling(carrying[2]));

let idle = parse(`func.func @f(%a: memref<8xi32> {llvm.noalias}, %b: memref<8xi32>, %x: i32) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 { %unused = affine.load %b[%j] : memref<8xi32> }
    affine.store %x, %a[%i] : memref<8xi32>
  }
  return
}`).match_op("affine.for")[0];
expect::refusal(|| idle.tile([2, 2]));

let twins = parse(`func.func @f(%n: index, %a: memref<8xi32> {llvm.noalias}, %b: memref<8xi32>, %x: i32) {
  affine.for %i = 0 to %n { affine.store %x, %a[%i] : memref<8xi32> }
  affine.for %i = 0 to %n { affine.store %x, %b[%i] : memref<8xi32> }
  scf.forall (%i) in (8) { memref.store %x, %a[%i] : memref<8xi32> }
  scf.forall (%i) in (8) { memref.store %x, %b[%i] : memref<8xi32> }
  return
}`);
let counted = twins.match_op("affine.for");
let parallel = twins.match_op("scf.forall");
expect::refusal(|| counted[0].fuse_sibling(counted[1], #{shift: 1 << 60}));
expect::refusal(|| parallel[0].fuse_sibling(parallel[1], #{shift: 1}));

let dividing = parse(`func.func @f(%n: index, %a: memref<8x8x8xi32>, %x: i32) {
  affine.for %i = 0 to 8 {
    affine.for %j = affine_map<(i) -> (i)>(%i) to %n {
      affine.for %k = 0 to affine_map<()[n] -> (8 floordiv n)>()[%n] {
        affine.store %x, %a[%i, %j, %k] : memref<8x8x8xi32>
      }
    }
  }
  return
}`).match_op("affine.for")[0];
expect::refusal(|| dividing.interchange([2, 0, 1]));

let repeating = parse(`func.func private @g(%n: index) {
  %buffer = memref.alloca(%n) : memref<?xi32>
  return
}
func.func @f(%n: index, %again: i1) {
  cf.br ^loop
^loop:
  func.call @g(%n) : (index) -> ()
  cf.cond_br %again, ^loop, ^end
^end:
  return
}`);
expect::refusal(|| repeating.match_op("func.call").inline());
