// The inner bound depends on the outer loop.
// payload: triangle.mlir
payload.match_op("affine.for")[0].interchange([1, 0]);
