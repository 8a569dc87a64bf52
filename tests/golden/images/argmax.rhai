payload.match_op("scf.for").skip_ahead(4);
payload.canonicalize();
