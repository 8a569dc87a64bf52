// An id is an index.
// payload: add.mlir
// check: off (the result is one worker's share)
let ids = payload.match_function("f").arguments;
payload.match_op("arith.addf").distribute([4], [ids[1]]);
