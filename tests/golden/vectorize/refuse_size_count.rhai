// There must be one size for each loop.
// payload: add.mlir
payload.match_op("linalg.add").masked_vectorize([8, 8]);
