// payload: border.mlir
payload.match_op("linalg.negf").tile([4], #{fuse: true});
payload.cse();
