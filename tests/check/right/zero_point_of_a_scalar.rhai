attempt(|| payload.match_op("linalg.generic").factor_zero_points());
