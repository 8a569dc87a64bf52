// payload: largest.mlir
payload.match_op("linalg.generic").pad([0, 4]);
payload.cse();
