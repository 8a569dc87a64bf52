// payload: matmul.mlir
payload.match_op("linalg.matmul").img2col();
