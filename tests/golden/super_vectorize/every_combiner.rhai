// Each combiner gets its own identity, with the carried value on either side.
payload.match_op("affine.for").super_vectorize([4]);
