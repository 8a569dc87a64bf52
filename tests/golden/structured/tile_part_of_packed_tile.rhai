// payload: blocks.mlir
payload.match_op("linalg.unpack").tile([3]);
