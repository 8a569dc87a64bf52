payload.match_op("linalg.generic").tile();
