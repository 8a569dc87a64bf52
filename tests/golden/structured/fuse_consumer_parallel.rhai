// payload: matmul_exp.mlir
payload.match_op("linalg.exp").fuse_into(payload.match_op("linalg.matmul").tile_parallel([4]).loops[0]);
payload.cse();
