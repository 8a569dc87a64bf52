// payload: blocks.mlir
payload.match_op("linalg.pack").tile([2, 3]);
payload.match_op("linalg.unpack").tile([4, 8]);
payload.cse();
