payload.match_op("scf.for").super_vectorize([4]);
