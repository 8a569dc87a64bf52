// A size cannot be negative.
// payload: add.mlir
payload.match_op("linalg.add").masked_vectorize([-8]);
