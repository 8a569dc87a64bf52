// Buffers that may overlap are tested at run time.
payload.match_op("arith.negf").distribute([4]);
payload.canonicalize();
payload.cse();
