// The growth of the code is limited.
// payload: tiles.mlir
payload.match_op("scf.for").unroll(100000000);
