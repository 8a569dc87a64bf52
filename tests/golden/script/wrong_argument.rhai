payload.match_op("linalg.generic").tile("4");
