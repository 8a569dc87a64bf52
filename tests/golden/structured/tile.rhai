// payload: matmul.mlir
// The loop over k carries only the tile of the output.
payload.match_op("linalg.matmul").tile([4, 8, 2]);
payload.cse();
