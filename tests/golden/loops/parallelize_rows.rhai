// Without reductions the loop stays affine.
// payload: matmul.mlir
payload.match_op("affine.for")[0].parallelize();
