// payload: matmul_exp.mlir
payload.match_op("linalg.fill").fuse_into(payload.match_op("linalg.exp").tile([4]).loops[0]);
