import "./_expect" as expect;

let nests = parse(`func.func @f(%a: memref<9x9xi32> {llvm.noalias}, %x: memref<20xi32> {llvm.noalias}, %v: i32) {
  affine.for %rows = 0 to 8 {
    affine.for %j = 0 to affine_map<(i) -> (i)>(%rows) { affine.store %v, %a[%rows, %j] : memref<9x9xi32> }
  }
  affine.for %shift = 1 to 8 {
    %last = affine.load %x[%shift - 1] : memref<20xi32>
    affine.store %last, %x[%shift] : memref<20xi32>
  }
  affine.for %fold = 0 to 8 {
    %mirrored = affine.load %x[7 - %fold] : memref<20xi32>
    affine.store %mirrored, %x[%fold] : memref<20xi32>
  }
  affine.for %again = 0 to 8 { affine.store %v, %x[0] : memref<20xi32> }
  affine.for %spread = 0 to 8 { affine.store %v, %x[2 * %spread] : memref<20xi32> }
  affine.for %empty = 0 to 8 { }
  affine.for %guarded = 0 to 8 {
    affine.if affine_set<(i) : (i - 2 >= 0)>(%guarded) { affine.store %v, %x[%guarded] : memref<20xi32> }
  }
  %total = affine.for %sum = 0 to 8 iter_args(%held = %v) -> i32 {
    %next = arith.addi %held, %v : i32
    affine.yield %next : i32
  }
  affine.store %total, %x[0] : memref<20xi32>
  return
}`);
for name in ["rows", "shift", "again", "spread", "empty", "guarded"] {
    expect::refusal(|| nests.named(name).to_linalg());
}
expect::refusal(|| nests.named("shift").expand_arrays());
expect::refusal(|| nests.named("mirrored").promote(#{above: nests.named("fold")}));
expect::refusal(|| nests.named("total").to_parallel());

let pattern = |body| expect::refusal(|| nests.rewrite("arith.addi", body));
let region = |b| b.region([], |b, arguments| b.create("scf.yield", [nests.functions.arguments[2]]));
pattern.call(|op, b| b.copy_body(op, []));
pattern.call(|op, b| b.create("scf.execute_region", [], ["i32"], #{}, [op]));
pattern.call(|op, b| { region.call(b); op.operands[0] });
pattern.call(|op, b| b.create("scf.execute_region", [], ["f32"], #{}, [region.call(b)]));
pattern.call(|op, b| b.region([], |b, arguments| { b.create("scf.yield", []); b.create("scf.yield", []); }));
