// A loop on threads stays as it is.
// payload: parallel_loop.mlir
payload.match_op("affine.parallel").parallelize().super_vectorize([4]);
