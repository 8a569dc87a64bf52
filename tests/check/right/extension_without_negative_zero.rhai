// The wider type has no -0.
payload.canonicalize();
