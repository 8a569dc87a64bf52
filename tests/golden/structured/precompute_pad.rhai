// payload: matmul_static.mlir
payload.match_op("linalg.matmul").tile([4, 4]).op.pad([0, 4]).pads[0].precompute();
payload.cse();
