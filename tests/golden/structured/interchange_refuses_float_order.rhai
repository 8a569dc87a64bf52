// payload: total.mlir
payload.match_op("linalg.generic").interchange([1, 0]);
