// The same tensor is the transposed input and the output. Tensors are values, so after
// tiling, vectorizing and bufferizing, later tiles must still read the old contents, and the
// caller's tensor must be unchanged.
let kernel = payload.match_function("kernel");
let op = kernel.match_op("linalg.generic");
let tiled = op.tile([2, 2]);
tiled.op.masked_vectorize([2, 2]);
payload.bufferize();
