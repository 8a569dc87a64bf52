payload.match_op("linalg.generic").masked_vectorize([8, 4]);
