// payload: symmetric.mlir
payload.match_op("linalg.exp").fuse_into(payload.match_op("linalg.generic"));
