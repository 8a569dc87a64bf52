// payload: matmul_i8.mlir
// Panels of the right input, in groups of four along k, are made once for all rows.
let tiled = payload.match_op("linalg.matmul").tile([2, 8]);
tiled.op.pack([0, 0, 4]).packs[1].precompute(tiled.loops[0]).op.decompose();
payload.cse();
