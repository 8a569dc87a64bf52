// payload: onto_itself.mlir
payload.match_op("linalg.transpose").tile([2, 2]);
