// The select comes before the combiner, so the vector loop is still a parallel reduction.
let vectorized = payload.match_op("affine.for")[0].super_vectorize([4]);
print(vectorized.is_parallel);
