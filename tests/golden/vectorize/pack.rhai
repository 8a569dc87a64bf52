// A pack becomes a transpose, which is then vectorized.
payload.match_op("linalg.pack").masked_vectorize();
payload.canonicalize();
payload.cse();
