// An element that all iterations update becomes an `scf.reduce`.
// payload: matmul.mlir
payload.match_op("affine.for")[2].parallelize();
