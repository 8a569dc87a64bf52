// Full unrolling needs a bound on the trips.
// payload: tiles.mlir
payload.match_op("scf.for").unroll();
