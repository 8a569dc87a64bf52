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

// The names outlast unit dims, and a transpose that is folded in.
let layer = parse(`func.func @f(%x: tensor<1x1x8xf32>, %w: tensor<1x4x8xf32>, %t: tensor<1x8x4xf32>, %y: tensor<1x1x4xf32>) -> tensor<1x1x4xf32> {
  %turned = linalg.transpose ins(%w : tensor<1x4x8xf32>) outs(%t : tensor<1x8x4xf32>) permutation = [0, 2, 1]
  %r = linalg.batch_matmul ins(%x, %turned : tensor<1x1x8xf32>, tensor<1x8x4xf32>) outs(%y : tensor<1x1x4xf32>) -> tensor<1x1x4xf32>
  return %r : tensor<1x1x4xf32>
}`);
layer.fold_data_movement();
print(`${layer.named("r").loop_names} ${layer.named("r").extents}`);
