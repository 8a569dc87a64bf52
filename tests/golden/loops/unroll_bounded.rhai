// A trip that may not happen is guarded.
// payload: tiles.mlir
payload.match_op("scf.for").tile([2]).op.unroll();
