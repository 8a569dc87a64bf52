// Run in turn, the later rows must still see the first as it was before the loop.
payload.match_op("scf.forall").unroll(1);
