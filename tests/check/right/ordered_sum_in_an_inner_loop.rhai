// The steps of a loop in the body keep their order.
payload.match_op("linalg.generic").masked_vectorize([1,8]);
