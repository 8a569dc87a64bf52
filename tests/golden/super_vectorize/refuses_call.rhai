// A call may do anything.
payload.match_op("affine.for")[1].super_vectorize([4]);
