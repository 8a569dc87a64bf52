// Strides that are known only at run time may be 0, or make the rows overlap. One test serves both
// verbs, and lowering needs its own for the op that it vectorizes.
let loops = payload.match_function("nest").match_op("affine.for");
loops[0].interchange([1, 0]);
loops[1].super_vectorize([4]);
