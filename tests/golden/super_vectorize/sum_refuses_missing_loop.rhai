// A second size needs a second loop.
// payload: sum_constant_remainder.mlir
payload.match_op("affine.for")[0].super_vectorize([4, 4]);
