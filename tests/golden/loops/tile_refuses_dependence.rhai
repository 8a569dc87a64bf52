// Each element comes from the row above, one column further on.
// payload: skewed.mlir
payload.match_op("affine.for")[0].tile([2, 2]);
