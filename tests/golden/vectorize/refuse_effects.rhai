// A body that prints cannot run several points at once.
payload.match_op("linalg.generic").masked_vectorize([8]);
