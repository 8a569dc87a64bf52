// payload: matmul_static.mlir
payload.match_op("linalg.matmul").interchange([2, 0, 1]);
payload.cse();
