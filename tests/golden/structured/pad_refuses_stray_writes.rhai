// payload: spread.mlir
payload.match_op("linalg.generic").pad([4]);
