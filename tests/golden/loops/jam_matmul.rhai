// The jammed rows share the inner loops and the load of `%b`.
// payload: matmul.mlir
payload.match_op("affine.for")[0].unroll_and_jam(2);
