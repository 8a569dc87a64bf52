// payload: matmul.mlir
payload.match_op("linalg.matmul").tile_parallel([4, 8], #{fuse: true});
payload.cse();
