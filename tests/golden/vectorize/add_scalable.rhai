// A size in brackets is scalable.
// payload: add.mlir
// vscale: 2
payload.match_op("linalg.add").masked_vectorize([[4]]);
