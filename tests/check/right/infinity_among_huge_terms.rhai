payload.match_op("linalg.reduce").split_reduction(8);
