// Dependences as values.
// payload: sweeps.mlir
let fused = payload.named("i")[0].fuse_sibling(payload.named("back")[0]);
for each in fused.dependences { print(`${each.kind} ${each.directions} ${each.distances} from ${each.from.name}`); }
fused.separate();
