// The loop updates one buffer and reads another, and the caller passes the same buffer for
// both. Keeping either in a register across the loop misses the updates. Arguments may
// alias.
let kernel = payload.match_function("kernel");
kernel.hoist();
