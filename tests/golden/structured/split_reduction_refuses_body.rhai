// payload: hash.mlir
payload.match_op("linalg.generic").split_reduction(4);
