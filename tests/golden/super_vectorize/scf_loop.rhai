// An `scf.for` over i32 with `memref` accesses is vectorized too.
payload.match_op("scf.for").super_vectorize([4]);
