// payload: buffers.mlir
payload.match_op("linalg.matmul").pad([4]);
