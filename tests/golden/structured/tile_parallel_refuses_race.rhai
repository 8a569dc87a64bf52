// payload: matmul.mlir
payload.match_op("linalg.matmul").tile_parallel([4, 0, 4]);
