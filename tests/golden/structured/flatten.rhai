// payload: unit_dim.mlir
payload.match_op("linalg.exp").flatten();
payload.cse();
