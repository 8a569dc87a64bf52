// There are no vectors of complex numbers.
payload.match_op("linalg.generic").masked_vectorize([8]);
