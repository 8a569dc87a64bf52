// Each tile of the producer would write the elements of all the others.
let tiles = payload.match_op("linalg.copy").tile([4]).loops[0];
payload.match_op("linalg.fill").fuse_into(tiles);
