// payload: unit_dim.mlir
payload.match_op("linalg.exp").drop_unit_dims();
payload.cse();
