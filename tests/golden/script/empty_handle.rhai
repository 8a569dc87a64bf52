// A verb on no ops does nothing, and so do those on what it returns.
let tiled = payload.find_ops("linalg.matmul").tile([4]);
tiled.op.masked_vectorize([4]);
tiled.loops.unroll(2);
print([tiled.op.len(), tiled.loops]);
