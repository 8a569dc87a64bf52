// The lanes must agree on the bounds of inner loops.
payload.match_op("affine.for")[0].super_vectorize([4]);
