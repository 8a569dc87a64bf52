// One test outside the whole nest guards the vector loop.
payload.match_op("affine.for")[1].super_vectorize([4]);
