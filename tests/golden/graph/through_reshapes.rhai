// Tiles that cut across the groups of a reshape compute the least box that covers them.
let tiled = payload.match_op("linalg.add").tile([4, 2]);
payload.match_op("linalg.mul").fuse_into(tiled.loops[1]);
