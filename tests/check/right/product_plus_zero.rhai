// The first product is fused with the second sum, once the sum with zero has gone.
payload.match_op("linalg.generic").unroll_reduction().masked_vectorize([16]);
