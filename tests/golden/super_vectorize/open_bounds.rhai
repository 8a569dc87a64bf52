// An unknown lower bound and a `min` upper bound. Both reductions share one mask.
payload.match_op("affine.for")[0].super_vectorize([4]);
