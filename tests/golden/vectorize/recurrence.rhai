// A recurrence that is no combiner keeps its order; the rows still share a vector.
payload.match_op("linalg.generic").masked_vectorize([4, 4]);
