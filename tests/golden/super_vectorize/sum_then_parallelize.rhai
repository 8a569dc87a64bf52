// Later verbs accept the vectorized reduction.
// payload: sum_constant_remainder.mlir
payload.match_op("affine.for").super_vectorize([2]).unroll_and_jam(2).main.parallelize();
