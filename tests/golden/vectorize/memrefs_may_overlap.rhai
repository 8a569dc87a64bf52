// Two memref arguments are tested at run time.
payload.match_op("linalg.generic").masked_vectorize([4, 4]);
payload.canonicalize();
payload.cse();
