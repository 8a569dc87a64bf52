// payload: stencil.mlir
// Neighbouring tiles would both compute their border, so nothing is fused.
print(payload.match_op("linalg.sub").tile([4], #{fuse: true}).fused.len());
payload.cse();
