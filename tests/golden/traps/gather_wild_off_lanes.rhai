// An anti-diagonal of a table whose sizes are known only at run time. The row length in the
// gather offset must come from the run-time size. In the lanes that are off the row index is
// negative and far outside the table, so those lanes must not touch memory.
let kernel = payload.match_function("kernel");
let op = kernel.match_op("linalg.generic");
op.masked_vectorize([8]);
