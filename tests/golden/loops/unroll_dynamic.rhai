// The trips left over get a loop of their own.
// payload: tiles.mlir
payload.match_op("scf.for").unroll(2);
