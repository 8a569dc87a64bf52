// payload: matmul_i8.mlir
payload.match_op("linalg.matmul").split_reduction([0, 0, 4], #{parallel: true});
payload.cse();
