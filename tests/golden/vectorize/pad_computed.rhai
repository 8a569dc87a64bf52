// A border that depends on the position is computed under a mask.
payload.match_op("tensor.pad").masked_vectorize([8]);
payload.canonicalize();
payload.cse();
