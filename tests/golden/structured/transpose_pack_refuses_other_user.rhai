// payload: blocks.mlir
payload.match_op("linalg.pack").transpose_pack([1, 0]);
