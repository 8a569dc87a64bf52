// A body with several blocks goes into an `scf.execute_region`.
payload.inline();
