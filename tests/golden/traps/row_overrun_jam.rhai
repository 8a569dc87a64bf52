// A vector access runs past the end of its row into the next one, so rows are not independent.
// Jamming two rows changes which store comes last.
let k = payload.match_function("kernel");
let l=k.match_op(["affine.for","scf.for"]);
l[0].unroll_and_jam(2);
