// Updating each element from itself needs no test.
payload.match_op("linalg.generic").masked_vectorize([4, 4]);
