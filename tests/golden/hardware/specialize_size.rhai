// Each copy knows its range, and has the fill with it.
// payload: row_sum.mlir
let op = payload.match_op("linalg.generic");
op.specialize_size(1, [4, 16], #{producers: true});
for copy in op { print(copy.max_extents); }
