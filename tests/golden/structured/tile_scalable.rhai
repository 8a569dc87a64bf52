// payload: matmul.mlir
payload.match_op("linalg.matmul").tile([2, [4]]);
payload.cse();
