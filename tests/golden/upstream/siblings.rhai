// Two loops over tiles become one.
let abs = payload.match_op("linalg.abs").tile_parallel([4]);
let square = payload.match_op("linalg.square").tile_parallel([4]);
abs.loops[0].fuse_sibling(square.loops[0]);
