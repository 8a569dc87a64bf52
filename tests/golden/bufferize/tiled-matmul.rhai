// A tiled, fused and vectorized matmul needs no allocation and no copy.
let tiled = payload.match_op("linalg.matmul").tile([4, 8, 0]);
payload.match_op("linalg.fill").fuse_into(tiled.loops[1]);
tiled.op.masked_vectorize([4, 8, 1]);
payload.hoist();
payload.bufferize();
