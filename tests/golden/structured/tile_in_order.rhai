// payload: hash.mlir
// Whole rows, or one row at a time, keep the order of any body.
payload.match_op("linalg.generic").tile([1, 4]);
payload.cse();
