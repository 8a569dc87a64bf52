// Two rows share the vector loop, and their final reductions stand side by side.
// payload: rows.mlir
let loops = payload.match_op("affine.for");
loops[1].super_vectorize([16]);
loops[0].unroll_and_jam(2);
payload.canonicalize();
