// Index arithmetic in the body may wrap, as a hash does.
payload.match_op("linalg.generic").masked_vectorize([8]);
