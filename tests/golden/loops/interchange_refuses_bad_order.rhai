// The order names each loop once.
// payload: matmul.mlir
payload.match_op("affine.for")[0].interchange([0, 2]);
