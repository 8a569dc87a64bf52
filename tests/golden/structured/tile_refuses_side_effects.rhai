// payload: printing.mlir
payload.match_op("linalg.generic").tile([0, 2]);
