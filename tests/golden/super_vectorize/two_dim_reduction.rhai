// A reduction carried through both vectorized loops.
payload.match_op("affine.for")[0].super_vectorize([2, 4]);
