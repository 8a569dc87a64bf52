// payload: matmul_static.mlir
// Sizes are static where they divide.
payload.match_op("linalg.matmul").tile([4, 4], #{order: [1, 0]});
payload.cse();
