// After peeling, a tile's size is a constant that its type does not give.
payload.match_op("linalg.broadcast")[0].tile([2, 2], [1, 0]);
payload.match_op("scf.for")[1].peel();
payload.match_op("linalg.broadcast")[0].transpose_result([1, 0]);
