// This type has no zero.
payload.canonicalize();
