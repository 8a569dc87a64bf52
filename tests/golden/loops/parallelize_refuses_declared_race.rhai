// A loop that claims to be parallel is still checked.
payload.match_op("scf.parallel").parallelize();
