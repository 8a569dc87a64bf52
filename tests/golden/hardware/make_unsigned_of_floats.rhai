// payload: row_sum.mlir
payload.match_op("linalg.generic").make_unsigned(0);
