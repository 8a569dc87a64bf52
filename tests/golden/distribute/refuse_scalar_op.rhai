// Only vectors are distributed.
// payload: add.mlir
payload.match_op("func.return").distribute([4]);
