// A lookup in a branch reads only the lanes that take it.
payload.match_op("linalg.generic").masked_vectorize([8]);
