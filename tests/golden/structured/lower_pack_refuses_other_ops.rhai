// payload: blocks.mlir
payload.match_op("linalg.unpack").lower_pack();
