// The loop adds lane by lane, and the lanes are collapsed once, after it.
// payload: row_sum.mlir
let tiled = payload.match_op("linalg.generic").tile([2], #{fuse: true});
tiled.fused.masked_vectorize([2]);
tiled.op.masked_vectorize([2, 4]);
payload.hoist();
