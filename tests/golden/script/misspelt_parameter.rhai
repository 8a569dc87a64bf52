payload.match_op("linalg.generic").tile(#{ size: [4, 0] });
