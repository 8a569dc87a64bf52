// payload: both_results.mlir
payload.match_op("linalg.exp").pack_greedily([2, 2, 2]);
