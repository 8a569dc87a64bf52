// A matmul is one contraction. Only its reduced loop masks the contraction.
payload.match_op("linalg.matmul").masked_vectorize([4, 8, 2]);
