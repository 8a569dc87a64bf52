// No mask is built when the size divides the trip count.
// payload: sum_constant_remainder.mlir
payload.match_op("affine.for")[0].super_vectorize([5]);
