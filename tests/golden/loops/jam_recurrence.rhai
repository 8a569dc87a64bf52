// A carried value that is no reduction is computed in the original order.
// payload: horner.mlir
payload.match_op("affine.for").unroll_and_jam(2);
