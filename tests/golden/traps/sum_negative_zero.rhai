// A masked float sum of negative zeros from a start of -0.0 is -0. Lanes that are off must
// add -0.0, not +0.0. The second sum starts from 100, which must be counted once over both
// tiles.
let kernel = payload.match_function("kernel");
let op = kernel.match_op("linalg.generic");
let tiled = op.tile([4]);
tiled.op.masked_vectorize([4]);
