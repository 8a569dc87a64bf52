// There must be something to fetch.
// payload: triangle.mlir
payload.match_op("affine.for")[1].prefetch(4);
