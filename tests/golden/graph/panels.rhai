// Panels of four columns, with pairs of steps inside their rows. The last panel may be partial.
let op = payload.match_op("linalg.matmul").split_loop(2, 2);
op.tile([0, 4]);
op.pack_panels(1, 0, 4, [1, 0, 2]);
