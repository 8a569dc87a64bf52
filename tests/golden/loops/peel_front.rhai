// The first trip runs before the loop, if there is one.
// payload: tiles.mlir
payload.match_op("scf.for").peel(#{front: true});
