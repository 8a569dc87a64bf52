// Only linalg ops and pads are vectorized.
// payload: add.mlir
payload.match_op("func.return").masked_vectorize([8]);
