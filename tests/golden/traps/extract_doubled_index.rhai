// Every second element, with the index written as i + i. A sum of loop indices is not a
// contiguous access: this needs a gather.
let kernel = payload.match_function("kernel");
let op = kernel.match_op("linalg.generic");
op.masked_vectorize([8]);
