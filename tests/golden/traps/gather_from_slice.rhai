// A lookup in a 3x3 window of a 4x5 table. After bufferization the window is a view whose
// rows are 5 apart, not 3, so an offset flattened with the window's own sizes lands on the
// wrong element.
let kernel = payload.match_function("kernel");
let op = kernel.match_op("linalg.generic");
op.masked_vectorize([8]);
payload.bufferize();
