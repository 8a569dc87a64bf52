// A size is not negative.
// payload: matmul.mlir
payload.match_op("affine.for")[0].tile([-2]);
