// The buffer is gone if the loop has no trip.
payload.match_op("scf.for")[1].hoist_invariants();
