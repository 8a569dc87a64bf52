// There must be one id for each split dim.
// payload: permuted.mlir
// check: off (the result is one worker's share)
let ids = payload.match_function("f").arguments;
payload.match_op("arith.negf").distribute([32, 1, 32], [ids[0]]);
