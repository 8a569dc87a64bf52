// payload: quotient.mlir
payload.match_op("linalg.div").pad([4]);
