// Addresses are compared: the rows share elements, but no two elements of one row do.
let loops = payload.match_op("affine.for");
print(`${loops[0].is_parallel} ${loops[1].is_parallel}`);
payload.match_op("linalg.fill").tile_parallel([1, 0]);
