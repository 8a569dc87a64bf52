payload.match_op("linalg.generic").iterator;
