// payload: matmul_static.mlir
payload.match_op("linalg.matmul").pack([4, 4, 2]).packs[1].transpose_pack([1, 0], [1, 0]);
payload.cse();
