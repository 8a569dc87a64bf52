payload.match_op("scf.forall").to_parallel();
