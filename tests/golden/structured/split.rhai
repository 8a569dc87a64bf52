// payload: matmul.mlir
payload.match_op("linalg.matmul").split(1, #{multiple: 4});
payload.cse();
