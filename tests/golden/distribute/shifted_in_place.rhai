// A read of elements that other ids write stays whole, before the loop.
payload.match_op("arith.negf").distribute([4]);
payload.canonicalize();
payload.cse();
