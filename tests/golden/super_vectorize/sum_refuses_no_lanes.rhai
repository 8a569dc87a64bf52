// At least one size must be given.
// payload: sum_constant_remainder.mlir
payload.match_op("affine.for")[0].super_vectorize([0]);
