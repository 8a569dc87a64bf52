// The tile starts as the fill's constant and never goes through the tensor inside the sum.
// payload: matmul.mlir
let tiled = payload.match_op("linalg.matmul").tile([2, 4], #{fuse: true});
tiled.fused.masked_vectorize([2, 4]);
tiled.op.masked_vectorize([2, 4, 1]);
payload.hoist();
