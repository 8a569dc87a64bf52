// The copy is transposed, and serves all rows.
// payload: matmul.mlir
let rows = payload.match_op("affine.for")[0];
payload.match_op("affine.load", |load| !load.varies_with(rows))[0].promote(#{above: rows});
