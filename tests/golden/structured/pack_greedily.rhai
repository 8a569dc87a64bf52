// payload: matmul_static.mlir
payload.match_op("linalg.matmul").pack_greedily([4, 2, 5], [2, 0, 1]);
payload.cse();
