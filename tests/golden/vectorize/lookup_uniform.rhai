// An element that is the same in all lanes is loaded once and broadcast.
payload.match_op("linalg.generic").masked_vectorize([4, 8]);
