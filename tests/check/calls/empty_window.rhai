payload.match_op("linalg.generic").tile([2, 0]);
