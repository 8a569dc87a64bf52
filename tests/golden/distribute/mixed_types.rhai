// Operands keep their element types, and scalars pass unchanged. A value that is not written goes
// back into the whole.
let ids = payload.match_op("arith.remui").results;
payload.match_op("arith.select")[1].distribute([4], [ids[0]]);
payload.canonicalize();
payload.cse();
