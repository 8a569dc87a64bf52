// A dependence that is at least a vector long does no harm.
// payload: shift.mlir
let vectorized = payload.match_op("affine.for")[0].super_vectorize([4]);
print(vectorized.is_parallel);
