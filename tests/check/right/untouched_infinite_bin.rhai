payload.match_op("scf.for").privatize(2);
