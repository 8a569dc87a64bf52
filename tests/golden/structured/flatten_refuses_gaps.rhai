// payload: strided.mlir
payload.match_op("linalg.exp").flatten();
