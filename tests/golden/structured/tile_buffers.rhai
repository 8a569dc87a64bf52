// payload: buffers.mlir
payload.match_op("linalg.matmul").tile([0, 4, 4]);
payload.cse();
