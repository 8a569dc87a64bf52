// Loops i, j, k become k, i, j.
// payload: matmul.mlir
payload.match_op("affine.for")[0].interchange([2, 0, 1]);
