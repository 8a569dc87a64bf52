// Lanes across the rows of a window, and a loop over its columns, ask for another order.
payload.match_op("linalg.generic").masked_vectorize([8, 2, 1]);
