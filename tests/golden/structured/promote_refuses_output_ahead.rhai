// payload: matmul.mlir
let tiled = payload.match_op("linalg.matmul").tile([4]);
tiled.op.promote(2, #{above: tiled.loops[0]});
