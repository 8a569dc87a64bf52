// vscale: 2
// Row 4 * vscale - 1 is taken from a mask whose first dim is [4] and whose row bound is 4.
// That row is on only when vscale is 1, so the bound does not cover the dim. The program
// prints 1 when the row agrees with the rule, whatever vscale is; the trap bites from vscale
// 2 up.
let kernel = payload.match_function("kernel");
kernel.canonicalize();
