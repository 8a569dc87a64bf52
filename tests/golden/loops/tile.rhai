// A size that divides needs no `min`.
// payload: matmul.mlir
let tiled = payload.match_op("affine.for")[0].tile([2, 3]);
print(tiled.loops.len());
