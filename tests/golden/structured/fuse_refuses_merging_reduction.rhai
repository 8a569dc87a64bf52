// payload: matmul_exp.mlir
payload.match_op("linalg.matmul").fuse_into(payload.match_op("linalg.exp"));
