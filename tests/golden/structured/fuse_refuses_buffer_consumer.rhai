// payload: separate_buffers.mlir
payload.match_op("linalg.matmul").fuse_into(payload.match_op("linalg.fill").tile([4]).loops[0]);
