// Evenly spaced lanes stay within their row, so both loops are still parallel.
let loops = payload.match_op("affine.for");
loops[1].super_vectorize([4]);
print(loops[0].is_parallel && loops[1].is_parallel);
