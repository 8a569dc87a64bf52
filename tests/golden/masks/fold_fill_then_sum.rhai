// Slices fold into the transfers, and the fill becomes the accumulator.
let tiled = payload.match_op("linalg.reduce").tile([4, 0]);
payload.match_op("linalg.fill").fuse_into(tiled.loops[0]);
tiled.op.masked_vectorize([4, 8]);
payload.match_op("linalg.fill").masked_vectorize([4]);
payload.canonicalize();
payload.cse();
