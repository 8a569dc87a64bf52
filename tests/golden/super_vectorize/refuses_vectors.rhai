// A loop is vectorized once.
// payload: shift.mlir
payload.match_op("affine.for").super_vectorize([2]).super_vectorize([2]);
