// payload: positions.mlir
// `linalg.index` counts from the start of the whole op.
payload.match_op("linalg.generic").tile([3, 2]);
payload.cse();
