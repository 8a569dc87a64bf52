// A loop that is declared parallel is vectorized like a nest of `for` loops.
payload.match_op("affine.parallel").super_vectorize([0, 4]);
