// Neighbouring iterations write the same element.
payload.match_op("scf.forall").parallelize();
