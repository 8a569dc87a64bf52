// payload: blocks.mlir
payload.match_op("linalg.pack").lower_pack();
payload.match_op("linalg.unpack").lower_unpack();
payload.cse();
