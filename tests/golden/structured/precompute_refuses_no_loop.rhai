// payload: blocks.mlir
payload.match_op("linalg.pack").precompute();
