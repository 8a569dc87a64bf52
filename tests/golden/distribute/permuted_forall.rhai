// The same split, run for every id.
// payload: permuted.mlir
payload.match_op("arith.negf").distribute([32, 1, 32]);
payload.canonicalize();
payload.cse();
