// With no columns, the division that is done once a row must not run at all.
payload.match_op("linalg.generic").masked_vectorize([2, 4]);
