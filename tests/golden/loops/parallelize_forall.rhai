// The slices are disjoint, so the loop is marked for threads.
payload.match_op("scf.forall").parallelize();
