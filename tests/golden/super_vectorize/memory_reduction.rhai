// An element that every iteration updates becomes a carried reduction.
// payload: matmul.mlir
payload.match_op("affine.for")[2].super_vectorize([4]);
