// A row lookup is a scalar index and a contiguous read for each row.
payload.match_op("linalg.generic").masked_vectorize([3, 8]);
