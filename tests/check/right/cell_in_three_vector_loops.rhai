attempt(|| payload.match_op("scf.for")[0].super_vectorize([1, 1, 1]));
