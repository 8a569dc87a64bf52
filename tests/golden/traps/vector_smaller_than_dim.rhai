// The vector has 4 lanes and the tensor turns out to have 6 elements. Dropping the last two
// in silence is the trap: compute them all, or stop with a diagnostic.
let kernel = payload.match_function("kernel");
let op = kernel.match_op("linalg.generic");
op.masked_vectorize([4]);
