// A carried value must be a reduction.
payload.match_op("affine.for")[0].super_vectorize([4]);
