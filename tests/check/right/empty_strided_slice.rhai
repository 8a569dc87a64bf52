// With no rows, the slice may start past the end.
payload.match_op("linalg.copy").masked_vectorize([1, 4]);
