// The loop covers elements 1 to 6 of a 12-element buffer. The second 4-lane step is inside
// the buffer but past the loop bound, so its last two lanes must not be stored.
let kernel = payload.match_function("kernel");
kernel.match_op("affine.for")[0].super_vectorize([4]);
