// The distance between lanes must be known.
payload.match_op("scf.for").super_vectorize([4]);
