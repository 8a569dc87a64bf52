payload.match_op("linalg.copy").masked_vectorize([4, 1, 2]);
