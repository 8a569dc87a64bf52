// The loop does not run in the first call, and its offset is then far outside the buffer. A
// read or write moved out of the loop must stay behind a check that the loop runs.
let kernel = payload.match_function("kernel");
kernel.hoist();
