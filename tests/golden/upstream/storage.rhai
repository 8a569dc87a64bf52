import "../refusals/_expect" as expect;

let trips = payload.match_op("scf.for");
let empty = payload.match_op("tensor.empty");
let heap = payload.match_op("memref.alloc");
expect::refusal(|| empty.make_loop_independent(1));
expect::refusal(|| heap.make_loop_independent(1));
expect::refusal(|| heap.to_stack(4));
expect::refusal(|| heap.expose_copy());
let buffer = heap.result;
expect::refusal(|| heap.pin(buffer));

let unbounded = parse(`func.func @f(%sizes: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    %n = affine.load %sizes[%i] : memref<4xindex>
    %row = memref.alloca(%n) : memref<?xi8>
  }
  return
}`).match_op("memref.alloca");
expect::refusal(|| unbounded.make_loop_independent(1));

payload.match_op(["tensor.pad", "memref.alloca"]).make_loop_independent(1);
heap.to_stack();
empty.fuse_into(trips);
