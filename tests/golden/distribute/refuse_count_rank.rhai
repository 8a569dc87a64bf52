// There must be one count for each dim.
// payload: add.mlir
payload.match_op("arith.addf").distribute([4, 4]);
