// Each output gets a reduction of its own, onto its old value.
payload.match_op("linalg.generic").masked_vectorize([2, 8]);
