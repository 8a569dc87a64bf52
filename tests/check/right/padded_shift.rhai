payload.match_op("linalg.generic").pad([64]);
