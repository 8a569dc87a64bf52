payload.match_op("linalg.generic").masked_vectorize([2, 1]);
payload.apply_patterns(["vector.reduction_to_contract"]);
