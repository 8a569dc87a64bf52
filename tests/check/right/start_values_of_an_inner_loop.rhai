let tiled = payload.match_op("linalg.matmul").tile([2]);
payload.match_op("linalg.fill").fuse_into(tiled.loops[0]);
