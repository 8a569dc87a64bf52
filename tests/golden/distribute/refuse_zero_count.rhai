// A count must be positive.
// payload: add.mlir
payload.match_op("arith.addf").distribute([0]);
