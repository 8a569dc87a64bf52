// A pad at the end is one read, whose padding is the border.
payload.match_op("tensor.pad").masked_vectorize([8]);
payload.canonicalize();
payload.cse();
