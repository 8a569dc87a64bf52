// payload: printing.mlir
payload.match_op("linalg.generic").fuse_into(payload.match_op("linalg.add").tile([2]).loops[0]);
