// All lanes go through the inner loop together.
// payload: matmul.mlir
let vectorized = payload.match_op("affine.for")[1].super_vectorize([4]);
print(vectorized.is_parallel);
