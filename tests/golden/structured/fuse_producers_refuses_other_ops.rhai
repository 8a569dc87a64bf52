// payload: matmul.mlir
payload.match_op("linalg.matmul").fuse_producers();
