// The second sweep lags by one, and three steps run on each element.
// payload: sweeps.mlir
let time = payload.named("t")[0];
let fused = payload.named("i")[0].fuse_sibling(payload.named("back")[0]);
time.tile([3]);
fused.skew(time, 2);
time.interchange([1, 0]);
