// The loop has step 2, so its lanes are not neighbours in memory. Only the even elements may
// change.
let kernel = payload.match_function("kernel");
kernel.match_op("affine.for")[0].super_vectorize([4]);
