// Threads share only reductions.
// payload: horner.mlir
payload.match_op("affine.for").parallelize();
