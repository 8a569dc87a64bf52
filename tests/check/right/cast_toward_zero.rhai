attempt(|| payload.match_op("linalg.generic").to_named());
