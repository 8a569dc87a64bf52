// payload: softmax.mlir
// Each stage runs once for a tile of rows.
payload.decompose();
payload.match_op("linalg.generic")[3].tile([4], #{fuse: true});
payload.fuse_elementwise();
payload.cse();
