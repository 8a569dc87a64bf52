import "./_expect" as expect;

let root = parse(`func.func @f(%x: f32, %m: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %j = arith.index_cast %i : index to i32
    %q = arith.muli %j, %j : i32
    %k = arith.index_castui %q : i32 to index
    %n = affine.min affine_map<(d0) -> (d0 + 1, 4000000000)>(%k)
    %a = memref.alloca(%n) : memref<?xf32>
    memref.store %x, %a[%k] : memref<?xf32>
    %v = memref.load %a[%k] : memref<?xf32>
    memref.store %v, %m[%i] : memref<4xf32>
  }
  return
}`);
expect::refusal(|| root.match_op("memref.alloca").make_loop_independent(1));
