// The verbs count in `index`.
payload.match_op("scf.for").unroll(2);
