// payload: separate_buffers.mlir
payload.match_op("linalg.matmul").tile([4, 8]).op.promote([1, 2]);
payload.cse();
