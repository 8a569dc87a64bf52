// A stride of 2 is a longer read, which ends at the last element that is used.
payload.match_op("linalg.generic").masked_vectorize([8]);
payload.canonicalize();
payload.cse();
