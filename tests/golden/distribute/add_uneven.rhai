// A count that does not divide its dim is handled with masks.
// payload: add.mlir
payload.match_op("arith.addf").distribute([5]);
payload.canonicalize();
payload.cse();
