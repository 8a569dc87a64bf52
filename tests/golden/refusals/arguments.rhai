import "./_expect" as expect;

let root = parse(`func.func @f(%a: tensor<8xf32>, %m: memref<8xf32>, %x: f32, %n: index) -> (tensor<8xf32>, f32) {
  %r = linalg.exp ins(%a : tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  affine.for %i = 0 to 8 { affine.store %x, %m[%i] : memref<8xf32> }
  %y = arith.negf %x : f32
  return %r, %y : tensor<8xf32>, f32
}
func.func @g(%x: f32, %n: index) { return }`);
let op = root.match_op("linalg.exp");
let level = root.match_op("affine.for");
let foreign = root.match_function("g").arguments;

// Calls of verbs.
expect::refusal(|| op.tile([foreign[1]]));

// Questions to handles.
expect::refusal(|| root.find_ops("linalg.fill").name);
expect::refusal(|| op[1]);
expect::refusal(|| level.result);
expect::refusal(|| op.contains([]));
expect::refusal(|| root.extents);
expect::refusal(|| op.stride_along(level));
expect::refusal(|| op.indexing_maps[0].coefficient(1, 0));

// Patterns.
expect::refusal(|| root.rewrite("arith.negf", |op, b| b.create("cf.br", [])));
expect::refusal(|| root.rewrite("arith.negf", |op, b| foreign[0]));

// Values that outlive their ops.
let result = op.result;
let induction = level.arguments[0];
level.unroll();
expect::refusal(|| induction.type);
op.to_loops();
expect::refusal(|| result.type);

// Files.
expect::refusal(|| load("_latin1.txt"));
expect::refusal(|| load("_bytecode.mlirbc"));
