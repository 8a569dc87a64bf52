// The input is indexed by i floordiv 3 and the tile size is 4. A tile that starts in the
// middle of a group of three cannot reuse the same map on a slice.
let kernel = payload.match_function("kernel");
let op = kernel.match_op("linalg.generic");
let tiled = op.tile([4]);
