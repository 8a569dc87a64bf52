// payload: reversed_output.mlir
payload.match_op("linalg.generic").tile([5]);
