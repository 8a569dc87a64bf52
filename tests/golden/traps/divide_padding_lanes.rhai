// Five divisions in eight lanes. No divisor in the data is zero, but the three padding lanes
// divide by whatever the masked read left there.
let kernel = payload.match_function("kernel");
let op = kernel.match_op("linalg.generic");
op.masked_vectorize([8]);
