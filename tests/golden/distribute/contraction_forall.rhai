// The same split, run for every id.
// payload: contraction.mlir
payload.match_op("arith.addf").distribute([32, 4]);
payload.canonicalize();
payload.cse();
