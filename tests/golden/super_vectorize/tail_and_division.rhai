// The tail neither stores past the bound nor divides by a lane that is off.
let vectorized = payload.match_op("affine.for")[0].super_vectorize([4]);
print(vectorized.is_parallel);
