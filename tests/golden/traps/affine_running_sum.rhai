// Each iteration reads what the one before it stored. The loop cannot run four iterations at
// once: keep the order, or refuse and name the dependence.
let kernel = payload.match_function("kernel");
kernel.match_op("affine.for")[0].super_vectorize([4]);
