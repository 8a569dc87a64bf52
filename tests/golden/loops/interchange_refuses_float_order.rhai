// The order of a float sum is part of its meaning.
// payload: total.mlir
payload.match_op("affine.for")[0].interchange([1, 0]);
