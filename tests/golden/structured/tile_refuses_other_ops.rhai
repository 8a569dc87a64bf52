// payload: matmul.mlir
payload.match_op("arith.constant").tile([4]);
