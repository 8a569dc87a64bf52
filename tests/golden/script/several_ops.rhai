print(payload.match_op("arith.*").name);
