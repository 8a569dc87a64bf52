// The largest index has no successor.
payload.canonicalize();
