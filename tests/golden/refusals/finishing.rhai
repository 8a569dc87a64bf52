import "./_expect" as expect;

let root = parse(`func.func @f(%x: f32, %m: memref<8xf32>) {
  affine.for %i = 0 to 8 { affine.store %x, %m[%i] : memref<8xf32> }
  return
}`);
expect::refusal(|| root.named("i").lower_loops());
root.finished();
expect::refusal(|| root.named("i").unroll(2));
