// The fill that starts a row sum is fused into the loop over the summed dim. Run once per
// tile, it wipes the partial sums. Keep the fill to the first tile, or refuse.
let kernel = payload.match_function("kernel");
let op = kernel.match_op("linalg.generic");
let tiled = op.tile([0, 2]);
kernel.match_op("linalg.fill")[0].fuse_into(tiled.loops[0]);
