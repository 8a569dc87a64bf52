// A pack is a pad and a transpose.
payload.match_op("linalg.pack").masked_vectorize();
payload.canonicalize();
payload.cse();
