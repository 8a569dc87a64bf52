// payload: matmul.mlir
let inner = payload.match_op("linalg.matmul").tile([8]).op.tile([2, 4]);
payload.match_op("linalg.fill").fuse_into(inner.loops[1]);
payload.cse();
