payload.match_op("linalg.generc");
