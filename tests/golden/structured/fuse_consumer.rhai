// payload: matmul_exp.mlir
// The whole product is no longer kept.
let tiled = payload.match_op("linalg.matmul").tile([4, 8, 2]);
payload.match_op("linalg.exp").fuse_into(tiled.loops[1]);
tiled.loops[0].fuse_producers();
payload.cse();
