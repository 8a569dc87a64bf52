// payload: steps.mlir
payload.match_op("linalg.add").promote(0, #{above: payload.match_op("scf.for")});
