// A 32-way add with an exp feeding it: each id reads, computes and writes one lane.
// check: off (the result is one worker's share)
let ids = payload.match_function("f").arguments;
payload.match_op("arith.addf").distribute([32], [ids[0]]);
payload.canonicalize();
payload.cse();
