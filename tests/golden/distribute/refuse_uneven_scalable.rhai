// A scalable dim is split only evenly.
payload.match_op("arith.negf").distribute([3]);
