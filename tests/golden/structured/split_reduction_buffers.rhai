// payload: separate_buffers.mlir
payload.match_op("linalg.matmul").split_reduction(2);
payload.cse();
