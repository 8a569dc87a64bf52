payload.scalar_replace();
attempt(|| payload.match_op("affine.for")[1].super_vectorize([2]));
