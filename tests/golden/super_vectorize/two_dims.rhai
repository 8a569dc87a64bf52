// Two sizes make 2-D vectors.
// payload: matmul.mlir
payload.match_op("affine.for")[0].super_vectorize([2, 4]);
