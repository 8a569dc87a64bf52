// payload: positions.mlir
payload.match_op("linalg.generic").pack([0, 4]);
payload.cse();
