// Nothing shows that the tile may be read when the sum is empty, so the loop goes under a test.
// payload: matmul.mlir
payload.match_op("linalg.matmul").masked_vectorize([2, 4, 1]);
payload.hoist();
