let tiled = payload.match_op("linalg.negf").tile([2]);
payload.match_op("tensor.pad").fuse_into(tiled.loops[0]);
