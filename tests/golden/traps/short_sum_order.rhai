// A sum of at most four terms, without reassoc, keeps its order.
payload.match_op("linalg.reduce").masked_vectorize([4]);
