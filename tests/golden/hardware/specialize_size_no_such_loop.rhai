// payload: row_sum.mlir
payload.match_op("linalg.generic").specialize_size(2, [4]);
