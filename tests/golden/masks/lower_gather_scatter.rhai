// Outer lane off gives the passthru; only the own lane off gives pass_thru.
payload.lower_mask();
