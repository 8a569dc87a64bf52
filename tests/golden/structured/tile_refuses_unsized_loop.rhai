// payload: grouped_rows.mlir
payload.match_op("linalg.generic").tile([5]);
