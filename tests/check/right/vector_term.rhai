// The term of this sum is a vector.
payload.match_op("linalg.generic").masked_vectorize([4]);
