// payload: both_results.mlir
payload.match_op("linalg.exp").fuse_into(payload.match_op("linalg.negf"));
payload.cse();
