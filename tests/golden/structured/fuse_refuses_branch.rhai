// payload: buffers.mlir
payload.match_op("linalg.fill").fuse_into(payload.match_op("linalg.matmul").tile([4, 8]).loops[0]);
