// Both reads that move with the loop are fetched ahead.
// payload: matmul.mlir
payload.match_op("affine.for")[2].prefetch(8);
