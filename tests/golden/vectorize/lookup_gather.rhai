// Anything else is a gather. In a small table its indices have 32 bits.
payload.match_op("linalg.generic").masked_vectorize([4, 8]);
