// Each operand of a contraction is cut by its own map, and gets only its own ids.
// check: off (the result is one worker's share)
let ids = payload.match_function("f").arguments;
payload.match_op("vector.contract").distribute([32, 4], [ids[0], ids[1]]);
payload.canonicalize();
payload.cse();
