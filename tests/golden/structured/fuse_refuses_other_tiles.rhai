// payload: symmetric.mlir
payload.match_op("linalg.generic").fuse_into(payload.match_op("linalg.exp").tile([2]).loops[0]);
