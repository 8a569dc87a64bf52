payload.match_op("func");
