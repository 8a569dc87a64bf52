// With given ids, nothing can read everything first.
// payload: shifted_in_place.mlir
// check: off (the result is one worker's share)
let ids = payload.match_function("f").arguments;
payload.match_op("arith.negf").distribute([4], [ids[0]]);
