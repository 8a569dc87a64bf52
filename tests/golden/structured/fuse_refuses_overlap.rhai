// payload: buffers.mlir
payload.match_op("linalg.fill").fuse_into(payload.match_op("linalg.matmul").tile([4]).loops[0]);
