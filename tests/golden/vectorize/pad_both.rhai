// With a border in front, the source is copied over the filled result.
payload.match_op("tensor.pad").masked_vectorize([8]);
payload.canonicalize();
payload.cse();
