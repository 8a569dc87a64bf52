// payload: buffers.mlir
payload.match_op("linalg.matmul").to_loops();
payload.cse();
