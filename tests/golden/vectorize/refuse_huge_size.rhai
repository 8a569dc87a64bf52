// Vectors have a limit.
// payload: add.mlir
payload.match_op("linalg.add").masked_vectorize([4000000000]);
