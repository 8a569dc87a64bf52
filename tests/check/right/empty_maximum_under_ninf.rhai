payload.match_op("scf.for")[0].super_vectorize([8]);
