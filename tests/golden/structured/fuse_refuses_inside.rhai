// payload: matmul.mlir
let tiled = payload.match_op("linalg.matmul").tile([4]);
tiled.op.fuse_into(tiled.loops[0]);
