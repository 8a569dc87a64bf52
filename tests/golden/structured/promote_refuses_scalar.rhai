// payload: matmul.mlir
payload.match_op("linalg.fill").promote(0);
