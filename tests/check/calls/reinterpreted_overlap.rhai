attempt(|| payload.match_op("affine.for").super_vectorize([4]));
