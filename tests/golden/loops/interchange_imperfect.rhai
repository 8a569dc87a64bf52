// A store stands between the loops.
// payload: rows.mlir
payload.match_op("affine.for")[0].interchange([1, 0]);
