// An assertion holds if it does in every lane that is on.
payload.match_op("linalg.generic").masked_vectorize([8]);
