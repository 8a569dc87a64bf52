// An element that one trip leaves for the next becomes a carried value.
// payload: sweeps.mlir
let fused = payload.named("i")[0].fuse_sibling(payload.named("back")[0]);
fused.separate().main.scalar_replace();
