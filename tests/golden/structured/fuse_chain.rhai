// payload: matmul_exp.mlir
// The product needs no more room than one tile.
payload.match_op("linalg.exp").tile([4, 8], #{fuse: true});
payload.cse();
