// payload: matmul.mlir
let tiled = payload.match_op("linalg.matmul").tile([0, 0, 16]).op.tile([2, 8]);
tiled.op.promote(1, #{above: tiled.loops[0], pad: true});
tiled.op.promote(0, #{above: tiled.loops[0], order: [1, 0]});
payload.cse();
