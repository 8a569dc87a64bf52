import "../refusals/_expect" as expect;

let op = payload.named("blur_y");
print(op.loop_names);
op.interchange([1, 0]);
print(op.loop_names);
op.tile(#{y: 4}, #{fuse: true});
payload.named("blur_x").masked_vectorize(#{d1: 8});
payload.named("row").super_vectorize(#{column: 8});
expect::refusal(|| op.tile(#{z: 4}));
print(payload.loop_nest());

let product = parse(`func.func @f(%a: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %r = linalg.matmul ins(%a, %a : tensor<8x8xf32>, tensor<8x8xf32>) outs(%a : tensor<8x8xf32>) -> tensor<8x8xf32>
  return %r : tensor<8x8xf32>
}`);
print(product.named("r").tile(#{n: 2, k: 4}).op.max_extents);
