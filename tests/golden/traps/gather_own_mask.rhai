// A vector.gather has its own mask and pass_thru and also sits in a vector.mask. A lane
// loads only when both masks are on; where only the gather's mask is off it takes the
// gather's pass_thru (-1). The trap is to keep the outer mask alone. Lanes off in the outer
// mask have no defined value and are not printed.
let kernel = payload.match_function("kernel");
kernel.lower_mask();
