// The last vector of each row has one lane on, and is narrowed just before it is stored.
payload.match_op("linalg.generic").masked_vectorize([1, 16]);
