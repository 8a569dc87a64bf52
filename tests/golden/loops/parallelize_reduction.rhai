// Asking for threads allows another order.
// payload: total.mlir
payload.match_op("affine.for")[0].parallelize();
