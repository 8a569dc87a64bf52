// payload: counted.mlir
payload.match_op("linalg.generic").pad([0, 4]);
