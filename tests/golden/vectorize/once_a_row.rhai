// What is the same along a row is computed once for the row, with its flags.
payload.match_op("linalg.generic").masked_vectorize([2, 8]);
