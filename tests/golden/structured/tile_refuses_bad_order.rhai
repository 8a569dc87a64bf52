// payload: matmul.mlir
payload.match_op("linalg.matmul").tile([4, 4], #{order: [1, 1]});
