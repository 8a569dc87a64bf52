// One vector.mask holds a read, a division and an add, and has a passthru. The lanes that
// are off hold a zero divisor and INT_MIN / -1. The traps: moving the division out of the
// mask unguarded, and losing the passthru because the last op needs no mask of its own.
let kernel = payload.match_function("kernel");
kernel.decompose_mask();
kernel.lower_mask();
