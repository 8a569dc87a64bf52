// A sum and a product share one load. The lower bound is unknown, the upper bound is a min,
// and neither start value is neutral. Off lanes need 0 for the sum and 1 for the product,
// and a range that is empty gives back the start values.
let kernel = payload.match_function("kernel");
kernel.match_op("affine.for")[0].super_vectorize([4]);
