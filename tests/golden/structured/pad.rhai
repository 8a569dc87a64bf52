// payload: matmul.mlir
// One factor is padded with -0.0, so that a sum of -0.0 keeps its sign.
payload.match_op("linalg.matmul").tile([4, 8, 2]).op.pad();
payload.cse();
