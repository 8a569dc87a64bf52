// payload: buffers.mlir
// The arguments may overlap, so the new order runs only after a test.
payload.match_op("linalg.matmul").tile([0, 4, 4]);
payload.cse();
