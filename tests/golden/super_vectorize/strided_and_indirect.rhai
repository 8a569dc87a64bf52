// Lanes that are not neighbours in memory are gathered and scattered.
let vectorized = payload.match_op("affine.for")[0].super_vectorize([4]);
print(vectorized.is_parallel);
