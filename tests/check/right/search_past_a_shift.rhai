attempt(|| payload.match_op("scf.while").skip_ahead(8));
