payload.match_op("linalg.generic").tile([4, 0]).tile([1, 0]);
