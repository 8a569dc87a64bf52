// Offsets go through permutation maps, and the unsplit dim has no id.
// check: off (the result is one worker's share)
let ids = payload.match_function("f").arguments;
payload.match_op("arith.negf").distribute([32, 1, 32], [ids[0], ids[1]]);
payload.canonicalize();
payload.cse();
