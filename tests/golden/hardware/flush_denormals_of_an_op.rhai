// payload: row_sum.mlir
payload.match_op("linalg.generic").flush_denormals();
