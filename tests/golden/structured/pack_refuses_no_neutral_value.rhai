// payload: counted.mlir
payload.match_op("linalg.generic").pack([0, 4]);
