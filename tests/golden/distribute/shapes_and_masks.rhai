// Back through a broadcast, a transpose, a mask and a reduction over the unsplit dim.
payload.match_op("vector.multi_reduction").distribute([2]);
payload.canonicalize();
payload.cse();
