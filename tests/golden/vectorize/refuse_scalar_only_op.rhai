// An op with no vector form cannot be kept from trapping in off lanes.
payload.match_op("linalg.generic").masked_vectorize([8]);
