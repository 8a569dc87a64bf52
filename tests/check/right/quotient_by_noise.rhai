payload.match_op("linalg.matmul").split_reduction(4);
