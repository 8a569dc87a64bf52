// Indices that step with the lanes are a plain masked read.
payload.match_op("linalg.generic").masked_vectorize([4, 8]);
