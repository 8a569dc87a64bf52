// An in-place transpose depends on the order of the iterations.
payload.match_op("linalg.generic").masked_vectorize([4, 4]);
