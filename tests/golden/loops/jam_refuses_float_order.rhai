// The order of a float sum is part of its meaning.
// payload: total.mlir
payload.match_op("affine.for")[0].unroll_and_jam(2);
