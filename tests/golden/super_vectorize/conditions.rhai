// A condition that differs between lanes becomes a mask.
payload.match_op("affine.for")[0].super_vectorize([4]);
