// payload: matmul_static.mlir
payload.match_op("linalg.matmul").tile_parallel([3], #{counts: true});
payload.cse();
