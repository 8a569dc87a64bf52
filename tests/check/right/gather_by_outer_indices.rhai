payload.match_op("scf.parallel")[0].parallelize();
