// With no sizes and no bound, the contiguous loop gets one register.
// payload: add.mlir
payload.match_op("linalg.add").masked_vectorize();
