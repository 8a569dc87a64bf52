// A shorter one is refused, with its two accesses.
// payload: shift.mlir
payload.match_op("affine.for")[0].super_vectorize([8]);
