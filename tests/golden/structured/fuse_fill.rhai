// payload: matmul.mlir
// The fill starts each tile, outside the loop over k.
let tiled = payload.match_op("linalg.matmul").tile([4, 8, 2]);
payload.match_op("linalg.fill").fuse_into(tiled.loops[1]);
payload.cse();
