// A masked maximumf over negative numbers, then over data holding a NaN (1 means the result
// is NaN), then with a start value above the data. Lanes that are off must count as -inf,
// not as zero or a tiny number.
let kernel = payload.match_function("kernel");
let op = kernel.match_op("linalg.generic");
op.masked_vectorize([8]);
