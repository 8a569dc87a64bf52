// A handle to an op in the body names all its copies.
// payload: horner.mlir
let loads = payload.match_op("affine.load");
payload.match_op("affine.for").unroll(4).main.unroll();
print(loads.len());
