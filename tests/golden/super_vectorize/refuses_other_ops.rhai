// Only a loop can be vectorized.
// payload: sum_constant_remainder.mlir
payload.match_op("affine.load").super_vectorize([4]);
