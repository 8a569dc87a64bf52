// payload: matmul.mlir
payload.match_op("linalg.fill").fuse_into(payload.match_op("linalg.matmul"));
