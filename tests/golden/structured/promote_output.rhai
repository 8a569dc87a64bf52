// payload: matmul.mlir
payload.match_op("linalg.matmul").tile([4, 8]).op.promote(2, #{order: [1, 0]});
payload.cse();
