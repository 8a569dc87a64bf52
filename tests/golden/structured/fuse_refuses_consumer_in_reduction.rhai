// payload: matmul_exp.mlir
payload.match_op("linalg.exp").fuse_into(payload.match_op("linalg.matmul").tile([0, 0, 2]).loops[0]);
