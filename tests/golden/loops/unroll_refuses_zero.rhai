// A factor is at least 1.
// payload: tiles.mlir
payload.match_op("scf.for").unroll(0);
