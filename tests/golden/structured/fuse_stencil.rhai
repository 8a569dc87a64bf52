// payload: stencil.mlir
// Two shifted slices come from one wider tile.
payload.match_op("linalg.exp").fuse_into(payload.match_op("linalg.sub").tile([4]).loops[0]);
payload.cse();
